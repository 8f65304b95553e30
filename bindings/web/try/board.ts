// The tissue, seen from above: its line, the trail of the tool, and where points went.
import { type Attempt, costliest, type Frame, HALF_LINE, type Verdict } from "./attempt.js";

// In metres. The line runs along X, and Z grows towards the viewer.
export const WIDTH = 0.14;
export const DEPTH = 0.06;
const [SKIN, MARKER, TRAIL, COSTLY] = ["#f3dccb", "#6a4c9c", "#22303c", "#c62828"];

export function drawBoard(canvas: HTMLCanvasElement, attempt?: Attempt, verdict?: Verdict): void {
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const scale = canvas.width / WIDTH;
  const place = ([x, , z]: number[]) =>
    [canvas.width / 2 + x * scale, canvas.height / 2 + z * scale] as const;
  const trace = (points: number[][], colour: string, width: number, dashes: number[] = []) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const point of points) pen.lineTo(...place(point));
    pen.stroke();
  };
  const label = (text: string, point: number[], colour: string) => {
    Object.assign(pen, { fillStyle: colour, font: "600 30px system-ui, sans-serif", textAlign: "center" });
    pen.fillText(text, ...place(point));
  };

  pen.fillStyle = SKIN;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const ends = [-HALF_LINE, HALF_LINE].map((x) => [x, 0, 0]);
  trace(ends, MARKER, 8, [20, 20]);
  label("Start", [-HALF_LINE, 0, 0.007], MARKER);
  label("End", [HALF_LINE, 0, 0.007], MARKER);

  const tracked = attempt?.frames.filter((frame) => frame.valid) ?? [];
  const positions = (frames: Frame[]) => frames.map((frame) => frame.position);
  trace(positions(tracked), TRAIL, 4);
  for (const [rank, { start, end }] of (verdict ? costliest(verdict) : []).entries()) {
    const stretch = positions(tracked.filter(({ time }) => start <= time && time <= end));
    trace(stretch, COSTLY, 10);
    // Each number has a row of its own, since stretches can lie close together.
    const [x, , z] = stretch[stretch.length >> 1] ?? [];
    label(String(rank + 1), [x, 0, z - 0.003 * (rank + 1)], COSTLY);
  }
}
