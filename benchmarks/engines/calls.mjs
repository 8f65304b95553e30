// node calls.mjs PACKAGE, in a case's folder: what calls.c measures, from JavaScript.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const REPEATS = 31;
const { Scorer } = await import(pathToFileURL(`${process.argv[2]}/src/index.js`));
const scorer = await Scorer.load(readFileSync("model"));
const stream = scorer.stream();
const floats = (name) => new Float32Array(Uint8Array.from(readFileSync(name)).buffer);

const all = floats("frames");
const width = 2 + 8 * scorer.tools.length + scorer.extras.length;
const frames = Array.from({ length: all.length / width }, (_, index) => {
  const frame = all.slice(index * width, (index + 1) * width);
  const part = (from, to) => scorer.tools.flatMap((_, tool) => [...frame.slice(8 * tool + from, 8 * tool + to)]);
  const time = new DataView(frame.buffer).getFloat64(0, true);
  return [time, part(2, 5), part(5, 9), true, frame.slice(width - scorer.extras.length)];
});
if (scorer.needsTarget) {
  const target = floats("target");
  stream.setTarget({ path: target.slice(0, target.length / 2), normal: target.slice(target.length / 2) });
}

function pushAll() {
  stream.reset();
  for (const frame of frames) {
    stream.push(frame[0], frame[1], frame[2], frame[3], frame[4]);
    if (scorer.needsTarget) stream.nextAttempt();
  }
}

function median(call) {
  const times = Array.from({ length: REPEATS }, () => {
    pushAll();
    const start = performance.now();
    call();
    return 1e6 * (performance.now() - start);
  });
  return times.sort((a, b) => a - b)[REPEATS >> 1];
}

pushAll();
const results = Array(10).fill(stream.score());
console.log(results[0].score);
console.log(median(pushAll) / frames.length);
for (const call of [() => stream.score(), () => stream.explain(), () => scorer.pool(results)]) {
  console.log(median(call));
}
