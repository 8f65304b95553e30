// Passing structs and arrays to the C API, and owning its handles.
import { LAYOUTS, type Structs } from "./abi.js";
import { SurgError } from "./errors.js";
import { allocate, bytes, c, check, heap } from "./runtime.js";

/** Memory that lasts for one call. Each method returns an address. */
export class Scratch {
  readonly #taken: number[] = [];

  static run<T>(call: (scratch: Scratch) => T): T {
    const scratch = new Scratch();
    try {
      return call(scratch);
    } finally {
      for (const address of scratch.#taken) c.free(address);
    }
  }

  zeros(size: number): number {
    const address = allocate(size);
    this.#taken.push(address);
    return address;
  }

  copy(source: ArrayBufferView): number {
    const address = this.zeros(source.byteLength);
    bytes().set(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), address);
    return address;
  }

  /** An array of structs, or one. Each gets its `size`, and zero for what is not given. */
  structs<K extends keyof Structs>(name: K, ...items: Partial<Structs[K]>[]): number {
    const { size, fields } = LAYOUTS[name];
    const address = this.zeros(size * items.length);
    for (const [index, item] of items.entries()) {
      const given: Record<string, unknown> = { ...item, size };
      for (const [field, { type, offset, stride }] of Object.entries<Field>(fields)) {
        const value = given[field] ?? [];
        for (const [at, part] of (Array.isArray(value) ? value : [value]).entries()) {
          heap()[`set${type}`](address + index * size + offset + at * stride, part as never, true);
        }
      }
    }
    return address;
  }

  /** What `create` writes to the address that it is given. */
  handle(create: (output: number) => number): number {
    const output = this.zeros(4);
    check(create(output));
    return heap().getUint32(output, true);
  }
}

interface Field {
  type: "Int32" | "Uint32" | "BigUint64" | "Float32" | "Float64";
  offset: number;
  stride: number;
  count: number;
}

export function readStruct<K extends keyof Structs>(name: K, address: number, index = 0): Structs[K] {
  const { size, fields } = LAYOUTS[name];
  const found: Record<string, unknown> = {};
  for (const [field, { type, offset, stride, count }] of Object.entries<Field>(fields)) {
    const read = (at: number) => heap()[`get${type}`](address + index * size + offset + at * stride, true);
    found[field] = count ? Array.from({ length: count }, (_, at) => read(at)) : read(0);
  }
  return found as Structs[K];
}

export function readFloats(address: number, count: number): Float32Array {
  return new Float32Array(bytes().buffer, address, count).slice();
}

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** An address that is released once: by `free`, or else some time after nothing refers to it. */
export class Handle {
  #address: number;
  readonly #noun: string;
  readonly #release: () => void;

  constructor(noun: string, address: number, release: (address: number) => void) {
    this.#noun = noun;
    this.#address = address;
    this.#release = release.bind(null, address);
    forgotten.register(this, this.#release, this);
  }

  get address(): number {
    if (this.#address === 0) throw new SurgError("freed", `The ${this.#noun} has been freed.`);
    return this.#address;
  }

  free(): void {
    if (forgotten.unregister(this)) this.#release();
    this.#address = 0;
  }
}
