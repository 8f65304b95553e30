// node answers.js NAME MODEL FRAMES.json: what JavaScript finds, for Python to compare with its own answers.
import { readFileSync } from "node:fs";
import { Scorer } from "surgsdk";
import { replay } from "./replay.js";

const [name, model, input] = process.argv.slice(2);
const load = (options) => Scorer.load(readFileSync(model), options);

const answers = {
  async scores(cuts) {
    const scorers = [await load(), await load({ maxTier: "scalar" })];
    return Object.fromEntries(scorers.map((scorer) => [scorer.tier, replay(scorer, cuts)]));
  },

  async everything(frames) {
    const scorer = await load();
    const stream = scorer.stream();
    for (const frame of frames) stream.push(...frame);
    const tool = scorer.tools.at(-1);
    return {
      ...scorer,
      result: stream.score(),
      reseeded: stream.score({ passes: 7, seed: 2n ** 60n }).score,
      moments: stream.explain().map(({ start, end, contribution }) => [start, end, contribution]),
      metrics: stream.metrics(tool),
      experts: scorer.expertRange(tool),
    };
  },

  async pooled([attempts, marks]) {
    const scorer = await load();
    const level = scorer.pool(
      attempts.map(([score, low, high, calibrated]) => ({ score, low, high, calibrated })),
    );
    const decisions = marks.map((mark) => Object.values(scorer.decide(level, mark)));
    return { ...level, decisions };
  },

  async attempts({ frames, target }) {
    const stream = (await load()).stream({ target });
    return frames.flatMap((frame) => {
      stream.push(...frame);
      const contact = stream.nextAttempt();
      return contact ? [{ ...contact, score: stream.score().score, metrics: stream.targetMetrics() }] : [];
    });
  },

  async prediction(windows) {
    const stream = (await load()).stream();
    const found = stream.predict(Float32Array.from(windows.flat(2)), windows[0].length, {
      passes: 20,
      seed: 3,
    });
    return [[...found.mean], [...found.variance]];
  },
};

console.log(JSON.stringify(await answers[name](JSON.parse(readFileSync(input)))));
