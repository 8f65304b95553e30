export { Refused, SurgError } from "./errors.js";
export type { Extras, Vectors } from "./frame.js";
export type { Attempt, Decision, Level } from "./level.js";
export type { Axes, ScoreOptions, StreamOptions, Tier } from "./options.js";
export type { Metrics, Moment, Prediction, Result } from "./results.js";
export { Scorer } from "./scorer.js";
export type { Stream } from "./stream.js";
export type { Contact, Target } from "./target.js";
