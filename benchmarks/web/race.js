// node race.js PACKAGE PLAN: times both runtimes on one thread, in short turns and shuffled order.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import * as ort from "onnxruntime-web";

const [folder, plan] = process.argv.slice(2);
const { Scorer } = await import(pathToFileURL(`${folder}/src/index.js`));
const { workloads, cut } = JSON.parse(readFileSync(plan));
const ROUNDS = 30;
const TURN = 10; // ms
ort.env.wasm.numThreads = 1;
ort.env.logLevel = "error";

const bytes = (text) => Uint8Array.fromBase64(text);
const floats = (text) => new Float32Array(bytes(text).buffer);

async function ours({ model, inputs, steps, passes, native }) {
  const stream = (await Scorer.load(bytes(model))).stream();
  const windows = inputs.map(floats);
  assert.deepEqual([...stream.predict(windows[0], steps, { passes }).mean], native);
  let seed = 0;
  return () => stream.predict(windows[seed++ % windows.length], steps, { passes, seed });
}

// Its dropout masks are drawn beforehand, and cost it nothing. Ours are drawn in each call.
async function peer(graph, calls, { name, reference, tolerance }) {
  const session = await ort.InferenceSession.create(bytes(graph), { graphOptimizationLevel: "all" });
  const tensor = ({ type, shape, data }) =>
    new ort.Tensor(type, (type === "uint8" ? bytes : floats)(data), shape);
  const feeds = calls.map((call) =>
    Object.fromEntries(session.inputNames.map((input, at) => [input, tensor(call[at])])),
  );
  async function run() {
    const outputs = [];
    for (const feed of feeds) outputs.push(await session.run(feed));
    return outputs;
  }
  const found = (await run()).flatMap((output) => [...output[session.outputNames[0]].data]);
  assert(
    reference.every((value, at) => Math.abs(value - found[at]) <= tolerance),
    `The peer is wrong on ${name}.`,
  );
  return run;
}

/** Each job's median, in µs. The first rounds let the engine finish compiling. */
async function race(jobs) {
  const times = new Map(Object.keys(jobs).map((name) => [name, []]));
  for (let round = -ROUNDS / 2; round < ROUNDS; round++) {
    const order = [...times.keys()].map((name) => [Math.random(), name]).sort(([a], [b]) => a - b);
    for (const [, name] of order) {
      await jobs[name](); // a rival has just had the caches
      const end = performance.now() + TURN;
      for (let start = performance.now(); start < end; start = performance.now()) {
        const answer = jobs[name]();
        if (answer instanceof Promise) await answer;
        if (round >= 0) times.get(name).push(performance.now() - start);
      }
    }
  }
  return Object.fromEntries(
    [...times].map(([name, all]) => [name, 1000 * all.sort((a, b) => a - b)[all.length >> 1]]),
  );
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

console.log(
  `${cpus()[0].model}; Node.js ${process.versions.node}, onnxruntime-web ${ort.env.versions.web}.\n`,
);
row("Workload", "surgsdk, µs", "onnxruntime-web, µs", "Its fastest form", "Lead");
row("---", "--:", "--:", "---", "--:");
for (const workload of workloads) {
  const jobs = { surgsdk: await ours(workload) };
  for (const { graphs, calls } of workload.ways) {
    for (const [form, graph] of Object.entries(graphs)) jobs[form] = await peer(graph, calls, workload);
  }
  const { surgsdk, ...forms } = await race(jobs);
  const [form, best] = Object.entries(forms).sort(([, a], [, b]) => a - b)[0];
  row(workload.name, surgsdk.toFixed(0), best.toFixed(0), form, `${(best / surgsdk).toFixed(2)}x`);
}

const stream = (await Scorer.load(readFileSync(`${folder}/cut.surgmodel`))).stream();
function pushAll() {
  stream.reset();
  for (const frame of cut) stream.push(frame[0], frame[1], frame[2]);
}
pushAll();
const calls = await race({ push: pushAll, score: () => stream.score(), explain: () => stream.explain() });
console.log(
  `\nA 3 s cut, with the bundled model: ${((1000 * calls.push) / cut.length).toFixed(0)} ns a push, ` +
    `${calls.score.toFixed(0)} µs to score and ${calls.explain.toFixed(0)} µs to explain.`,
);
const kilobytes = (path) => (statSync(path).size / 1000).toFixed(0);
const peerModule = new URL(import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"));
console.log(
  `Modules: ${kilobytes(`${folder}/src/surgsdk.wasm`)} KB, and the peer's ${kilobytes(peerModule)} KB.`,
);
