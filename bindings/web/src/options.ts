// Options as JavaScript spells them, checked, since WebAssembly would quietly make a number of anything.
import * as abi from "./abi.js";
import type { Target } from "./target.js";

export type Axes = "openxr" | "unity" | "unreal" | "ros";
export type Tier = "scalar" | "wasm-simd";

export interface StreamOptions {
  /** How poses are expressed; by default as the model has them. WebXR's axes are "openxr". */
  axes?: Axes;
  /** The longest action. The default comes from the model. */
  maxSeconds?: number;
  /** The most frames a second, on average. 240 by default. */
  maxRate?: number;
  /** The planned line. The action is then the time in contact with the tissue. */
  target?: Target | null;
}

export interface ScoreOptions {
  /** Of dropout. 0 turns it off, and the default comes from the model. */
  passes?: number;
  /** The same model, poses and seed give the same result. */
  seed?: number | bigint;
  /** Use only the end of the action, for live feedback. */
  lastSeconds?: number;
}

const AXES = { openxr: abi.AXES_OPENXR, unity: abi.AXES_UNITY, unreal: abi.AXES_UNREAL, ros: abi.AXES_ROS };
const TIERS = { scalar: abi.TIER_SCALAR, "wasm-simd": abi.TIER_WASM_SIMD };

/** @internal */
export function modelOptions(options: { maxTier?: Tier }) {
  const { maxTier } = only(options, "maxTier");
  return { max_tier: choice("maxTier", maxTier, TIERS) };
}

/** @internal */
export function streamOptions(options: StreamOptions) {
  const { axes, maxSeconds, maxRate } = only(options, "axes", "maxSeconds", "maxRate", "target");
  return {
    axes: choice("axes", axes, AXES),
    max_seconds: amount("maxSeconds", maxSeconds),
    max_rate: amount("maxRate", maxRate),
  };
}

/** @internal */
export function scoreOptions(options: ScoreOptions) {
  const { passes, seed = 0, lastSeconds } = only(options, "passes", "seed", "lastSeconds");
  if (passes !== undefined && !(Number.isInteger(passes) && passes >= 0 && passes <= 65536)) {
    throw new RangeError("passes must be a whole number from 0 to 65536.");
  }
  if (!((typeof seed === "bigint" || Number.isSafeInteger(seed)) && seed >= 0 && seed < 2n ** 64n)) {
    throw new RangeError("seed must be a whole number from 0 to 2**64 - 1, and a BigInt past 2**53 - 1.");
  }
  return {
    passes: passes === 0 ? abi.NO_DROPOUT : passes,
    seed: BigInt(seed),
    last_seconds: amount("lastSeconds", lastSeconds),
  };
}

function only<T extends object>(options: T, ...known: (keyof T & string)[]): T {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`Options are an object, with any of ${known.join(", ")}.`);
  }
  const stray = Object.keys(options).find((name) => !(known as string[]).includes(name));
  if (stray !== undefined) throw new TypeError(`There is no option ${stray}, only ${known.join(", ")}.`);
  return options;
}

function choice<K extends string>(name: string, value: K | undefined, codes: Record<K, number>): number {
  if (value === undefined) return 0;
  if (!Object.hasOwn(codes, value))
    throw new RangeError(`${name} is one of ${Object.keys(codes).join(", ")}.`);
  return codes[value];
}

function amount(name: string, value = 0): number {
  if (!(Number.isFinite(value) && value >= 0)) throw new RangeError(`${name} must be a number, 0 or more.`);
  return value;
}
