import { NEVER, OUTCOME_FAIL, OUTCOME_PASS } from "./abi.js";
import { readStruct, Scratch } from "./memory.js";
import type { Result } from "./results.js";
import { c, check } from "./runtime.js";

/** All of a result that pooling needs, and so all that must be kept between sessions. */
export type Attempt = Pick<Result, "score" | "low" | "high" | "calibrated">;

/** One person's level. The interval reaches hypot(lasting, fading) to each side of the score. */
export interface Level {
  /** The attempts' mean, 0 to 10. */
  score: number;
  /** The 90% interval for the person's mean rating. */
  low: number;
  high: number;
  /** The error that belongs to the person, which no number of attempts removes. */
  lasting: number;
  /** The error that shrinks with the root of the attempts. */
  fading: number;
  attempts: number;
  /** False if the interval is a cautious width, not a measured one. */
  calibrated: boolean;
  /** The score on the raters' own scale, where the model has one. */
  rating: number | null;
}

export interface Decision {
  outcome: "pass" | "fail" | "undecided";
  /** About how many more at this level would settle it: 0 once it is, and null if no number will. */
  moreAttempts: number | null;
}

/** @internal */
export function rating(model: number, score: number): number | null {
  const found = c.surgsdk_model_rating(model, score);
  return Number.isNaN(found) ? null : found;
}

/** @internal */
export function pool(model: number, results: Iterable<Attempt>): Level {
  const attempts = Array.from(results, ({ score, low, high, calibrated }) => {
    if (![score, low, high].every(Number.isFinite)) {
      throw new TypeError("pool takes results, each with its score, low and high.");
    }
    return { score, low, high, calibrated: calibrated ? 1 : 0 };
  });
  if (attempts.length === 0) throw new RangeError("There is nothing to pool: give at least one result.");
  return Scratch.run((scratch) => {
    const address = scratch.structs("level", {});
    check(c.surgsdk_model_pool(model, scratch.structs("result", ...attempts), attempts.length, address));
    const { size: _, ...level } = readStruct("level", address);
    return { ...level, calibrated: level.calibrated !== 0, rating: rating(model, level.score) };
  });
}

/** @internal */
export function decide(level: Level, passMark: number): Decision {
  if (typeof passMark !== "number") throw new TypeError("The pass mark is a score from 0 to 10.");
  return Scratch.run((scratch) => {
    const address = scratch.structs("decision", {});
    check(c.surgsdk_level_decide(scratch.structs("level", { ...level, calibrated: 0 }), passMark, address));
    const { outcome, more_attempts: more } = readStruct("decision", address);
    return {
      outcome: outcome === OUTCOME_PASS ? "pass" : outcome === OUTCOME_FAIL ? "fail" : "undecided",
      moreAttempts: more === NEVER ? null : more,
    };
  });
}
