// node --expose-gc package.test.js, beside cut.json.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Refused, Scorer, SurgError } from "surgsdk";
import * as runtime from "./node_modules/surgsdk/src/runtime.js";

const model = readFileSync(new URL(import.meta.resolve("surgsdk/cut.surgmodel")));
const cut = JSON.parse(readFileSync("cut.json"));
const scorer = await Scorer.load(model);
const [HERE, UNTURNED] = [
  [0.1, 0.2, 0.3],
  [0, 0, 0, 1],
];

function filled(source = scorer) {
  const stream = source.stream();
  for (const frame of cut) stream.push(...frame);
  return stream;
}

test("a refusal is a Refused, with its reason", () => {
  assert.throws(
    () => scorer.stream().score(),
    (error) => error instanceof Refused && error.reason === "too_short",
  );
});

test("a bad target says what is wrong with it, and so does a model that lacks one", async () => {
  const aimed = (path, normal) => () => scorer.stream({ target: { path, normal } });
  const [line, up] = [Float32Array.of(0, 0, 0, 0.1, 0, 0), [0, 1, 0]];
  assert.throws(aimed([HERE], up), { reason: "target_not_a_line" });
  assert.throws(aimed([HERE, [0, Number.NaN, 0]], up), { reason: "target_not_finite" });
  assert.throws(aimed(line, [0, 0, 0]), { reason: "target_bad_normal" });
  assert.throws(aimed([HERE, [100, 0, 0]], up), { reason: "target_units" });
  assert.throws(aimed([HERE, [0, 1]], up), /three numbers/);
  const incision = await Scorer.load(
    readFileSync(new URL(import.meta.resolve("surgsdk/incision.surgmodel"))),
  );
  assert.deepEqual([incision.needsTarget, scorer.needsTarget], [true, false]);
  assert.throws(() => filled(incision).score(), { reason: "target_missing" });
});

test("what is no good model says why", async () => {
  await assert.rejects(Scorer.load(model.subarray(0, -9)), { reason: "model_damaged" });
  await assert.rejects(Scorer.load(model.with(99, ~model[99])), { name: "SurgError", message: /damaged/ });
  for (const size of [0, 100])
    await assert.rejects(Scorer.load(new ArrayBuffer(size)), { reason: "not_a_model" });
  for (const other of ["cut.surgmodel", undefined, [1]])
    await assert.rejects(Scorer.load(other), /bytes of a model/);
});

test("a bad argument is named, and changes nothing", () => {
  const stream = filled();
  const before = stream.score();
  for (const [call, message] of [
    [() => stream.push("99", HERE, UNTURNED), /time must be/],
    [() => stream.push(Number.NaN, HERE, UNTURNED), /not a number/],
    [() => stream.push(-1, HERE, UNTURNED), /backwards/],
    [() => stream.push(99), /position must be an array of 3/],
    [() => stream.push(99, "abc", UNTURNED), /position must be/],
    [() => stream.push(99, { x: 0, y: 0, z: 0 }, UNTURNED), /position must be/],
    [() => stream.push(99, [0, null, 0], UNTURNED), /position must be/],
    [() => stream.push(99, HERE, HERE), /rotation must be an array of 4/],
    [() => stream.push(99, HERE), /needs rotations/],
    [() => stream.push(99, HERE, UNTURNED, "no"), /valid is/],
    [() => stream.push(99, HERE, UNTURNED, true, [1]), /0 extra channels/],
    [() => stream.score({ passes: 1.5 }), /passes must/],
    [() => stream.score({ seed: -1 }), /seed must/],
    [() => stream.score({ lastSeconds: "5" }), /lastSeconds must/],
    [() => stream.score({ last_seconds: 5 }), /no option last_seconds/],
    [() => stream.score(5), /Options are an object/],
    [() => stream.metrics("forceps"), /no tool forceps/],
    [() => stream.predict(new Float32Array(1), 5), /windows x steps/],
    [() => scorer.stream({ axes: "toString" }), /axes is one of/],
    [() => scorer.stream({ maxSeconds: 1e9 }), /outside its range/],
  ]) {
    assert.throws(call, message);
  }
  assert.deepEqual(stream.score(), before);
});

test("a freed handle throws, and handles are freed in any order, or twice", async () => {
  const own = await Scorer.load(model);
  const stream = filled(own);
  own.free();
  own.free();
  assert.throws(() => own.stream(), /scorer has been freed/);
  assert.equal(stream.score().score, filled().score().score);
  stream.free();
  stream.free();
  for (const call of [() => stream.push(99, HERE, UNTURNED), () => stream.score(), () => stream.reset()]) {
    assert.throws(call, (error) => error instanceof SurgError && /stream has been freed/.test(error.message));
  }
});

test("a stream keeps working when the module's memory grows", () => {
  const stream = scorer.stream();
  const before = runtime.bytes().length;
  const ballast = [];
  for (const [index, frame] of cut.entries()) {
    while (index === 9 && runtime.bytes().length === before) ballast.push(scorer.stream());
    stream.push(...frame);
  }
  assert.equal(stream.score().score, filled().score().score);
});

test("a push allocates nothing, once the engine has compiled it", async () => {
  const stream = scorer.stream();
  const pushes = 100_000;
  function allocated() {
    stream.reset();
    const profiler = new GCProfiler();
    profiler.start();
    const before = getHeapStatistics().used_heap_size;
    for (let frame = 0; frame < pushes; frame++) stream.push(frame / 90, HERE, UNTURNED);
    const after = getHeapStatistics().used_heap_size;
    return profiler.stop().statistics.length > 0 ? Infinity : after - before;
  }
  let least = Infinity;
  for (let round = 0; round < 50 && least > pushes / 10; round++, await setTimeout(20)) least = allocated();
  console.log(`${least} bytes in ${pushes} pushes`);
  assert.ok(least <= pushes / 10); // the gauge takes a few, and the smallest object is 12
});

test("memory is flat over 10,000 streams", () => {
  const use = (count) => {
    for (let turn = 0; turn < count; turn++) {
      using stream = scorer.stream({ maxSeconds: 10, maxRate: 90 });
      for (const frame of turn % 100 ? cut.slice(0, 2) : cut) stream.push(...frame);
      if (turn % 100 === 0) stream.score();
    }
    gc();
    return [runtime.bytes().length, getHeapStatistics().used_heap_size];
  };
  const [before, after] = [use(500), use(10_000)];
  console.log(`the module's memory and the heap: ${before}, then ${after}`);
  assert.equal(after[0], before[0]);
  assert.ok(after[1] - before[1] < 200_000);
});

test("streams that are never freed are collected", async () => {
  const sizes = [];
  for (let round = 0; round < 8; round++) {
    for (let turn = 0; turn < 20; turn++) scorer.stream();
    gc();
    await setTimeout(10);
    sizes.push(runtime.bytes().length);
  }
  assert.equal(sizes.at(-1), sizes[3]);
});
