import { readFloats } from "./memory.js";
import { c, names } from "./runtime.js";

export interface Result {
  /** 0 to 10. */
  score: number;
  /** The 90% interval. */
  low: number;
  high: number;
  /** False if the interval is a cautious width, not a measured one. */
  calibrated: boolean;
  /** Of each class, worst first: the mean over passes and windows. */
  probabilities: number[];
  /** Of each probability over the passes, averaged over windows. */
  variance: number[];
  /** Of the probabilities, in nats. */
  entropy: number;
  /** -sum(v log v) over the variances. */
  uncertainty: number;
  windowScores: number[];
}

/** A stretch of an action, in its own times, and the points that it added to the score or took off. */
export interface Moment {
  start: number;
  end: number;
  contribution: number;
}

/** Metrics by name, such as `path_length`, in seconds, metres and radians. */
export type Metrics = Record<string, number>;

/** For each window in turn, a value for each class. */
export interface Prediction {
  mean: Float32Array;
  variance: Float32Array;
}

/** @internal */
export function readMetrics(address: number, nameOf = c.surgsdk_metric_name): Metrics {
  const known = names(nameOf);
  const values = readFloats(address, known.length);
  return Object.fromEntries(known.map((name, index) => [name, values[index]]));
}
