// The one instance of the module, which all scorers share.
import { type Functions, OK, OUT_OF_MEMORY } from "./abi.js";
import { Refused, SurgError } from "./errors.js";

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
}

/** The C API, once `start` has finished. */
export let c: Exports;
let starting: Promise<void> | undefined;
let view = new DataView(new ArrayBuffer(0)) as DataView;
let octets = new Uint8Array(0) as Uint8Array;

export function start(): Promise<void> {
  starting ??= instantiate().catch((error) => {
    starting = undefined; // a network may come back
    throw error;
  });
  return starting;
}

async function instantiate(): Promise<void> {
  const url = new URL("./surgsdk.wasm", import.meta.url);
  const { instance } = await WebAssembly.instantiate(await download(url));
  c = instance.exports as unknown as Exports;
  c._initialize();
}

async function download(url: URL): Promise<BufferSource> {
  // Not an import, which bundlers would try to follow.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new SurgError("file_unreadable", `${url} answered ${response.status}.`);
  return response.arrayBuffer();
}

/** The module's memory. Ask again after any call that allocates, since growing empties every view of it. */
export function bytes(): Uint8Array {
  if (octets.length === 0) {
    octets = new Uint8Array(c.memory.buffer);
    view = new DataView(c.memory.buffer);
  }
  return octets;
}

export function heap(): DataView {
  bytes();
  return view;
}

export function allocate(size: number): number {
  const address = size < 2 ** 31 ? c.malloc(size || 1) : 0;
  if (address === 0) check(OUT_OF_MEMORY);
  bytes().fill(0, address, address + size);
  return address;
}

export function text(address: number): string {
  return new TextDecoder().decode(bytes().subarray(address, bytes().indexOf(0, address)));
}

/** The strings that `nameOf` gives, up to the first null. */
export function names(nameOf: (index: number) => number): readonly string[] {
  const found = [];
  for (let name = nameOf(0); name !== 0; name = nameOf(found.length)) found.push(text(name));
  return Object.freeze(found);
}

export function check(status: number): void {
  if (status === OK) return;
  const Kind = c.surgsdk_status_is_refusal(status) ? Refused : SurgError;
  const remedy = status === OUT_OF_MEMORY ? " Call free() on the streams that are done with." : "";
  throw new Kind(text(c.surgsdk_status_name(status)), text(c.surgsdk_status_message(status)) + remedy);
}
