// Strokes of a pen, a mouse or a finger. The line on the screen counts as 10 cm, whatever its size.
import type { Attempt, Listener } from "./attempt.js";
import { DEPTH, WIDTH } from "./board.js";

const HELD_INTERVAL = 1 / 60; // seconds

export function followPointer(canvas: HTMLCanvasElement, listener: Listener): void {
  let stroke: (Attempt & { pointer: number; began: number }) | undefined;

  function add(event: PointerEvent): void {
    if (stroke?.pointer !== event.pointerId) return;
    const { frames } = stroke;
    const time = (event.timeStamp - stroke.began) / 1000;
    const last = frames.at(-1);
    if (last && time <= last.time) return;
    // A pointer at rest sends nothing, which would read as lost tracking.
    if (last && time - last.time > 3 * HELD_INTERVAL) {
      for (let held = last.time + HELD_INTERVAL; held < time - HELD_INTERVAL / 2; held += HELD_INTERVAL) {
        frames.push({ ...last, time: held });
      }
    }
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [x, z] = [(event.clientX - left) / width - 0.5, (event.clientY - top) / height - 0.5];
    frames.push({ time, position: [x * WIDTH, 0, z * DEPTH], valid: true });
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (stroke || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    stroke = { device: event.pointerType, frames: [], pointer: event.pointerId, began: event.timeStamp };
    add(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    for (const part of event.getCoalescedEvents?.() ?? [event]) add(part);
    if (stroke) listener.changed(stroke);
  });
  canvas.addEventListener("pointerup", add);
  canvas.addEventListener("lostpointercapture", (event) => {
    const ended = stroke;
    if (ended?.pointer !== event.pointerId) return;
    stroke = undefined;
    listener.ended(ended);
  });
}
