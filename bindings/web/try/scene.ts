// What the headset shows: the tissue, a sign behind it, and a blade on each controller.
import { costliest, describe, type Verdict } from "./attempt.js";
import { DEPTH, WIDTH } from "./board.js";
import { Quads } from "./quads.js";

export const BLADE_LENGTH = 0.08; // metres, from the controller along its ray
/** The middle of the line, from where the eyes were when the session began. */
export const TISSUE = { x: 0, y: -0.35, z: -0.35 };

const AT_TISSUE = new DOMMatrix().translate(TISSUE.x, TISSUE.y, TISSUE.z);
const BOARD = AT_TISSUE.rotate(-90, 0, 0).scale(WIDTH, DEPTH);
const SIGN = AT_TISSUE.translate(0, 0.1, -0.1).rotate(-30, 0, 0).scale(0.3, 0.15);
const BLADE = [0, 90].map((roll) =>
  new DOMMatrix()
    .translate(0, 0, -BLADE_LENGTH / 2)
    .rotate(0, 0, roll)
    .rotate(90, 0, 0)
    .scale(0.002, BLADE_LENGTH),
);

export class Scene {
  readonly #gl: WebGL2RenderingContext;
  readonly #quads: Quads;
  readonly #board: HTMLCanvasElement;
  readonly #sign = filled(1024, 512, "#ffffff");
  readonly #steel = filled(1, 1, "#90a4ae");

  constructor(gl: WebGL2RenderingContext, board: HTMLCanvasElement) {
    this.#gl = gl;
    this.#quads = new Quads(gl);
    this.#board = board;
    this.#quads.upload(this.#steel);
    this.announce({
      headline: "Cut along the line",
      detail:
        "Hold the trigger, and cut just into the skin from Start to End. Keep the blade upright over the line.",
      moments: [],
    });
  }

  boardChanged(): void {
    this.#quads.upload(this.#board);
  }

  announce(verdict: Verdict): void {
    const pen = this.#sign.getContext("2d") as CanvasRenderingContext2D;
    const wrapped = verdict.detail.match(/\S.{0,44}(?=\s|$)/g) ?? [];
    const costs = costliest(verdict).map((moment, rank) => `${rank + 1}.  ${describe(moment)}`);
    pen.fillStyle = "#ffffff";
    pen.fillRect(0, 0, this.#sign.width, this.#sign.height);
    Object.assign(pen, { fillStyle: "#22303c", font: "700 88px system-ui, sans-serif" });
    pen.fillText(verdict.headline, 40, 120);
    pen.font = "40px system-ui, sans-serif";
    for (const [row, line] of [...wrapped, ...costs].entries()) pen.fillText(line, 40, 200 + 64 * row);
    this.#quads.upload(this.#sign);
    this.boardChanged();
  }

  draw(layer: XRWebGLLayer, viewer: XRViewerPose, hands: XRPose[]): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, layer.framebuffer);
    gl.clearColor(0.1, 0.16, 0.2, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const view of viewer.views) {
      const { x, y, width, height } = layer.getViewport(view) as XRViewport;
      gl.viewport(x, y, width, height);
      const camera = matrix(view.projectionMatrix).multiply(matrix(view.transform.inverse.matrix));
      this.#quads.draw(this.#board, camera.multiply(BOARD));
      this.#quads.draw(this.#sign, camera.multiply(SIGN));
      for (const hand of hands) {
        const held = camera.multiply(matrix(hand.transform.matrix));
        for (const side of BLADE) this.#quads.draw(this.#steel, held.multiply(side));
      }
    }
  }
}

function matrix(values: Float32Array): DOMMatrix {
  return new DOMMatrix([...values]);
}

function filled(width: number, height: number, colour: string): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d") as CanvasRenderingContext2D, { fillStyle: colour }).fillRect(
    0,
    0,
    width,
    height,
  );
  return canvas;
}
