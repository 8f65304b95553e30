// Cuts with a WebXR controller, each from a pull of its trigger to the release.
import type { Attempt, Frame, Listener } from "./attempt.js";
import { BLADE_LENGTH, Scene, TISSUE } from "./scene.js";

const FRAMES_PER_REDRAW = 6; // of the trail, whose picture is slow to send to the GPU

export async function enterHeadset(board: HTMLCanvasElement, listener: Listener): Promise<void> {
  const session = await (navigator.xr as XRSystem).requestSession("immersive-vr");
  const gl = document.createElement("canvas").getContext("webgl2", { xrCompatible: true });
  if (!gl) throw new Error("This browser has no WebGL 2.");
  const layer = new XRWebGLLayer(session, gl);
  session.updateRenderState({ baseLayer: layer, depthNear: 0.02 });
  const space = await session.requestReferenceSpace("local");
  const scene = new Scene(gl, board);
  let cut: (Attempt & { hand: XRInputSource; began?: number }) | undefined;

  session.addEventListener("selectstart", ({ inputSource: hand }) => {
    if (hand.targetRayMode === "tracked-pointer") cut ??= { device: "controller", frames: [], hand };
  });
  session.addEventListener("selectend", ({ inputSource: hand }) => {
    if (cut?.hand !== hand) return;
    if (cut.frames.length > 0) scene.announce(listener.ended(cut));
    cut = undefined;
  });

  // A position is "emulated" while a controller is out of sight, but Meta's emulator says so of every one.
  const seen = new WeakSet<XRInputSource>();
  function isTracked(hand: XRInputSource, pose: XRPose): boolean {
    if (!pose.emulatedPosition) seen.add(hand);
    return !pose.emulatedPosition || !seen.has(hand);
  }

  session.requestAnimationFrame(function step(now, frame) {
    session.requestAnimationFrame(step);
    const poses = new Map<XRInputSource, XRPose>();
    for (const hand of session.inputSources) {
      const pose = frame.getPose(hand.targetRaySpace, space);
      if (pose && isTracked(hand, pose)) poses.set(hand, pose);
    }
    if (cut) {
      const posed = frame.predictedDisplayTime ?? now; // the moment that the poses are of
      cut.began ??= posed;
      const time = (posed - cut.began) / 1000;
      if (time > (cut.frames.at(-1)?.time ?? -1)) cut.frames.push(tipOf(poses.get(cut.hand), time));
      if (cut.frames.length % FRAMES_PER_REDRAW === 1) {
        listener.changed(cut);
        scene.boardChanged();
      }
    }
    const viewer = frame.getViewerPose(space);
    if (viewer) scene.draw(layer, viewer, [...poses.values()]);
  });
}

function tipOf(pose: XRPose | undefined, time: number): Frame {
  if (!pose) return { time, position: [0, 0, 0], rotation: [0, 0, 0, 1], valid: false };
  const { matrix, position, orientation } = pose.transform;
  const [backX, backY, backZ] = matrix.subarray(8, 11);
  return {
    time,
    position: [
      position.x - BLADE_LENGTH * backX - TISSUE.x,
      position.y - BLADE_LENGTH * backY - TISSUE.y,
      position.z - BLADE_LENGTH * backZ - TISSUE.z,
    ],
    rotation: [orientation.x, orientation.y, orientation.z, orientation.w],
    valid: true,
  };
}
