/// <reference lib="esnext.disposable" preserve="true" />
import { METRIC_COUNT, TIER_SCALAR } from "./abi.js";
import { type Attempt, type Decision, decide, type Level, pool, rating } from "./level.js";
import { Handle, readStruct, Scratch } from "./memory.js";
import { modelOptions, type StreamOptions, streamOptions, type Tier } from "./options.js";
import { type Metrics, readMetrics } from "./results.js";
import { c, check, names, start } from "./runtime.js";
import { Stream } from "./stream.js";

/** A trained model, which any number of streams may share. */
export class Scorer {
  /** In the order in which a frame gives their poses. */
  readonly tools: readonly string[];
  /** For each tool. False where the model takes only its position. */
  readonly usesRotation: readonly boolean[];
  /** The extra channels, in the order in which a frame gives their values. */
  readonly extras: readonly string[];
  readonly classes: number;
  /** From worst to best. Empty where the model was trained on numbers. */
  readonly classNames: readonly string[];
  /** Of a window, for `Stream.predict`. */
  readonly channels: number;
  /** Whether it judges against a target, and so scores nothing without one. */
  readonly needsTarget: boolean;
  /** The kernels in use. */
  readonly tier: Tier;
  readonly #model: Handle;

  /** Takes the bytes of a .surgmodel file, and copies them. */
  static async load(bytes: ArrayBuffer | ArrayBufferView, options: { maxTier?: Tier } = {}): Promise<Scorer> {
    const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
    if (!ArrayBuffer.isView(file)) {
      throw new TypeError("Scorer.load takes the bytes of a model, as an ArrayBuffer or a Uint8Array.");
    }
    await start();
    const model = Scratch.run((scratch) => {
      const chosen = scratch.structs("model_options", modelOptions(options));
      return scratch.handle((output) =>
        c.surgsdk_model_load(scratch.copy(file), BigInt(file.byteLength), chosen, output),
      );
    });
    return new Scorer(model);
  }

  private constructor(model: number) {
    if (typeof model !== "number") throw new TypeError("A Scorer comes from `await Scorer.load(bytes)`.");
    this.#model = new Handle("scorer", model, c.surgsdk_model_free);
    const info = Scratch.run((scratch) => {
      const address = scratch.structs("model_info", {});
      check(c.surgsdk_model_get_info(model, address));
      return readStruct("model_info", address);
    });
    this.tools = names((tool) => c.surgsdk_model_tool_name(model, tool));
    this.usesRotation = this.tools.map((_, tool) => c.surgsdk_model_uses_rotation(model, tool) !== 0);
    this.extras = names((extra) => c.surgsdk_model_extra_name(model, extra));
    this.classes = info.classes;
    this.classNames = names((index) => c.surgsdk_model_class_name(model, index));
    this.channels = info.channels;
    this.needsTarget = c.surgsdk_model_needs_target(model) !== 0;
    this.tier = info.tier === TIER_SCALAR ? "scalar" : "wasm-simd";
  }

  /** Room for one action at a time. Reset it between actions, and free it after the last. */
  stream(options: StreamOptions = {}): Stream {
    return Scratch.run((scratch) => {
      const chosen = scratch.structs("stream_options", streamOptions(options));
      const stream = scratch.handle((output) => c.surgsdk_stream_create(this.#model.address, chosen, output));
      const made = new Stream(this, stream);
      try {
        made.setTarget(options.target ?? null);
      } catch (error) {
        made.free();
        throw error;
      }
      return made;
    });
  }

  /** The range of a tool's metrics over the best-rated training recordings. */
  expertRange(tool: string = this.tools[0]): { low: Metrics; high: Metrics } {
    return Scratch.run((scratch) => {
      const [low, high] = [scratch.zeros(4 * METRIC_COUNT), scratch.zeros(4 * METRIC_COUNT)];
      check(c.surgsdk_model_expert_range(this.#model.address, this.indexOf(tool), low, high, METRIC_COUNT));
      return { low: readMetrics(low), high: readMetrics(high) };
    });
  }

  /** One person's level, from one or more results that this model gave their attempts. */
  pool(results: Iterable<Attempt>): Level {
    return pool(this.#model.address, results);
  }

  /** A pass where the whole interval reaches the mark, and a fail where all of it is below. */
  decide(level: Level, passMark: number): Decision {
    return decide(level, passMark);
  }

  /** A score on the raters' own scale. Null where the model has no such scale. */
  rating(score: number): number | null {
    return rating(this.#model.address, score);
  }

  /** Throws unless this device reproduces the result that is stored in the model. */
  selfTest(): void {
    check(c.surgsdk_model_self_test(this.#model.address));
  }

  /** Its streams keep working. Freeing twice is safe. */
  free(): void {
    this.#model.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  indexOf(tool: string): number {
    const index = this.tools.indexOf(tool);
    if (index < 0) throw new RangeError(`The model has no tool ${tool}, only ${this.tools.join(", ")}.`);
    return index;
  }
}
