// One frame, checked and laid out for surgsdk_stream_push. Only an error allocates here.
import { LAYOUTS } from "./abi.js";
import { heap } from "./runtime.js";
import type { Scorer } from "./scorer.js";

/** A vector for each tool: a list of them, or all their numbers in one array. */
export type Vectors = ArrayLike<number> | ArrayLike<ArrayLike<number>>;
/** The extra channels, by name or in the model's order. */
export type Extras = ArrayLike<number> | Readonly<Record<string, number>>;

/** @internal */
export const POSE_SIZE = LAYOUTS.pose.size;
const { position: POSITION, rotation: ROTATION, valid: VALID } = LAYOUTS.pose.fields;

/** @internal */
export function writePoses(
  poses: number,
  scorer: Scorer,
  position: Vectors,
  rotation: Vectors | null | undefined,
  valid: boolean | ArrayLike<boolean>,
): void {
  const tools = scorer.tools.length;
  writeVectors(poses + POSITION.offset, tools, POSITION.count, position, "position");
  if (rotation != null) writeVectors(poses + ROTATION.offset, tools, ROTATION.count, rotation, "rotation");
  else if (scorer.usesRotation.includes(true)) throw new TypeError("The model needs rotations too.");
  for (let tool = 0; tool < tools; tool++) {
    const isValid = typeof valid === "object" && valid?.length === tools ? valid[tool] : valid;
    if (typeof isValid !== "boolean") throw new TypeError("valid is true or false, or one for each tool.");
    heap().setInt32(poses + tool * POSE_SIZE + VALID.offset, isValid ? 1 : 0, true);
  }
}

/** @internal */
export function writeExtras(address: number, channels: readonly string[], extras: Extras): void {
  const count = (extras as ArrayLike<number>).length;
  const inOrder = Array.isArray(extras) || ArrayBuffer.isView(extras);
  if (inOrder && count !== channels.length) {
    throw new TypeError(`The model takes ${channels.length} extra channels, not ${count}.`);
  }
  for (let index = 0; index < channels.length; index++) {
    const value = inOrder ? (extras as number[])[index] : (extras as Record<string, number>)[channels[index]];
    if (typeof value !== "number") throw new TypeError(`The model needs a number for ${channels[index]}.`);
    heap().setFloat32(address + 4 * index, value, true);
  }
}

function writeVectors(address: number, tools: number, size: number, vectors: Vectors, name: string): void {
  const memory = heap();
  const isFlat = vectors?.length === tools * size;
  if (!isFlat && vectors?.length !== tools) throw wrongShape(name, size, tools);
  for (let tool = 0; tool < tools; tool++) {
    const source = (isFlat ? vectors : vectors[tool]) as ArrayLike<number>;
    if (!isFlat && source?.length !== size) throw wrongShape(name, size, tools);
    for (let part = 0; part < size; part++) {
      const value = source[isFlat ? tool * size + part : part];
      if (typeof value !== "number") throw wrongShape(name, size, tools);
      memory.setFloat32(address + tool * POSE_SIZE + 4 * part, value, true);
    }
  }
}

function wrongShape(name: string, size: number, tools: number): TypeError {
  return new TypeError(
    `${name} must be an array of ${size} numbers${tools > 1 ? ` for each of ${tools} tools` : ""}.`,
  );
}
