// A planned line, checked and laid out for surgsdk_stream_set_target.
import { MAX_TARGET_POINTS } from "./abi.js";
import type { Vectors } from "./frame.js";

/** Where a cut should go, with the same origin, axes and units as the poses. */
export interface Target {
  /** Its points, in the order of cutting. */
  path: Vectors;
  /** The tissue's outward normal, once or for each point. */
  normal: Vectors;
  /** With several tools, the name of the one whose tip should follow it. */
  tool?: string;
}

/** When the tool touched down and lifted off, in the stream's own times. */
export interface Contact {
  start: number;
  end: number;
}

/** @internal */
export function flatten(name: string, vectors: Vectors): Float32Array {
  const rows = Array.from<unknown>(vectors ?? []);
  const isFlat = rows.every((row) => typeof row === "number");
  const values = isFlat ? rows : rows.flatMap((row) => triple(row as ArrayLike<unknown>));
  if (values.length === 0 || values.length % 3 !== 0 || values.some((value) => typeof value !== "number")) {
    throw new TypeError(`A target's ${name} needs three numbers for each point.`);
  }
  if (values.length > 3 * MAX_TARGET_POINTS) {
    throw new RangeError(`A target has at most ${MAX_TARGET_POINTS} points.`);
  }
  return Float32Array.from(values as number[]);
}

function triple(row: ArrayLike<unknown>): unknown[] {
  return row?.length === 3 ? Array.from(row) : [undefined];
}
