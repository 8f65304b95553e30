/// <reference lib="esnext.disposable" preserve="true" />
import {
  ATTEMPT_STATE_ENDED,
  ATTEMPT_STATE_UNDER_WAY,
  LAYOUTS,
  MAX_MOMENTS,
  METRIC_COUNT,
  TARGET_METRIC_COUNT,
} from "./abi.js";
import { type Extras, POSE_SIZE, type Vectors, writeExtras, writePoses } from "./frame.js";
import { Handle, readFloats, readStruct, Scratch } from "./memory.js";
import { type ScoreOptions, scoreOptions } from "./options.js";
import { type Metrics, type Moment, type Prediction, type Result, readMetrics } from "./results.js";
import { allocate, c, check, heap } from "./runtime.js";
import type { Scorer } from "./scorer.js";
import { type Contact, flatten, type Target } from "./target.js";

const NO_EXTRAS: Extras = [];

/** One action's poses. `Scorer.stream` makes one. */
export class Stream {
  readonly #scorer: Scorer;
  readonly #stream: Handle;
  readonly #frame: Handle; // the poses, and then the extras
  readonly #attempt: Handle;

  /** @internal */
  constructor(scorer: Scorer, stream: number) {
    this.#scorer = scorer;
    this.#stream = new Handle("stream", stream, c.surgsdk_stream_free);
    const frame = allocate(POSE_SIZE * scorer.tools.length + 4 * scorer.extras.length);
    this.#frame = new Handle("stream", frame, c.free);
    this.#attempt = new Handle("stream", allocate(LAYOUTS.attempt.size), c.free);
    heap().setUint32(this.#attempt.address, LAYOUTS.attempt.size, true);
  }

  /**
   * Adds a frame, and allocates nothing. `time` is in seconds, and a rotation is a quaternion, xyzw. While
   * tracking is lost, keep pushing with `valid` false. A frame that is rejected changes nothing.
   */
  push(
    time: number,
    position: Vectors,
    rotation?: Vectors | null,
    valid: boolean | ArrayLike<boolean> = true,
    extras?: Extras | null,
  ): void {
    const { tools, extras: channels } = this.#scorer;
    const poses = this.#frame.address;
    const values = poses + POSE_SIZE * tools.length;
    if (typeof time !== "number") throw new TypeError("time must be a number of seconds.");
    writePoses(poses, this.#scorer, position, rotation, valid);
    writeExtras(values, channels, extras ?? NO_EXTRAS);
    check(c.surgsdk_stream_push(this.#stream.address, time, poses, tools.length, values, channels.length));
  }

  /** Forgets the action, and starts the next. Its clock may start anywhere. */
  reset(): void {
    check(c.surgsdk_stream_reset(this.#stream.address));
  }

  /** From then on the action is the time in contact. It outlasts `reset`, and null takes it away. */
  setTarget(target: Target | null): void {
    const stream = this.#stream.address;
    check(c.surgsdk_stream_set_target(stream, 0, 0, 0, 0, 0));
    if (target === null) return;
    const [path, normal] = [flatten("path", target?.path), flatten("normal", target?.normal)];
    const tool = this.#scorer.tools.length === 1 ? 0 : this.#scorer.indexOf(target.tool ?? "for the target");
    Scratch.run((scratch) => {
      const [points, normals] = [scratch.copy(path), scratch.copy(normal)];
      check(c.surgsdk_stream_set_target(stream, tool, points, path.length / 3, normals, normal.length / 3));
    });
  }

  /**
   * The next attempt at the target that has ended, if one has. `score`, `explain` and the metrics are then of
   * it. Until then this allocates nothing, so call it after each push.
   */
  nextAttempt(): Contact | null {
    check(c.surgsdk_stream_next_attempt(this.#stream.address, this.#attempt.address));
    if (this.#state !== ATTEMPT_STATE_ENDED) return null;
    const { start, end } = readStruct("attempt", this.#attempt.address);
    return { start, end };
  }

  /** Whether `nextAttempt` last stopped within an attempt. */
  get isUnderWay(): boolean {
    return this.#state === ATTEMPT_STATE_UNDER_WAY;
  }

  get #state(): number {
    return heap().getInt32(this.#attempt.address + LAYOUTS.attempt.fields.state.offset, true);
  }

  /** How the action lies against the target, such as its `coverage`. */
  targetMetrics(options: ScoreOptions = {}): Metrics {
    return this.#read(options, (stream, chosen, scratch) => {
      const metrics = scratch.zeros(4 * TARGET_METRIC_COUNT);
      check(c.surgsdk_stream_target_metrics(stream, chosen, metrics, TARGET_METRIC_COUNT));
      return readMetrics(metrics, c.surgsdk_target_metric_name);
    });
  }

  /** Scores the frames so far, and keeps them. Throws `Refused` where they cannot fairly be scored. */
  score(options: ScoreOptions = {}): Result {
    return this.#read(options, (stream, chosen, scratch) => {
      const address = scratch.structs("result", {});
      check(c.surgsdk_stream_score(stream, chosen, address));
      const { size: _, windows, classes, ...result } = readStruct("result", address);
      const windowScores = scratch.zeros(4 * windows);
      check(c.surgsdk_stream_window_scores(stream, windowScores, windows));
      return {
        ...result,
        calibrated: result.calibrated !== 0,
        probabilities: result.probabilities.slice(0, classes),
        variance: result.variance.slice(0, classes),
        windowScores: [...readFloats(windowScores, windows)],
      };
    });
  }

  /** What each stretch of the action did to its score. It costs about one score for each. */
  explain(options: ScoreOptions = {}): Moment[] {
    return this.#read(options, (stream, chosen, scratch) => {
      const [moments, count] = [scratch.zeros(LAYOUTS.moment.size * MAX_MOMENTS), scratch.zeros(4)];
      check(c.surgsdk_stream_explain(stream, chosen, moments, MAX_MOMENTS, count));
      return Array.from({ length: heap().getInt32(count, true) }, (_, at) =>
        readStruct("moment", moments, at),
      );
    });
  }

  /** A tool's classical metrics, whether or not the model would score its motion. */
  metrics(tool: string = this.#scorer.tools[0], options: ScoreOptions = {}): Metrics {
    return this.#read(options, (stream, chosen, scratch) => {
      const metrics = scratch.zeros(4 * METRIC_COUNT);
      check(c.surgsdk_stream_metrics(stream, chosen, this.#scorer.indexOf(tool), metrics, METRIC_COUNT));
      return readMetrics(metrics);
    });
  }

  /** The bare network, on windows that are already normalised: any number x `steps` x `Scorer.channels`. */
  predict(windows: Float32Array, steps: number, options: ScoreOptions = {}): Prediction {
    const { channels, classes } = this.#scorer;
    const count = windows instanceof Float32Array ? windows.length / (steps * channels) : Number.NaN;
    if (!(Number.isInteger(count) && Number.isInteger(steps) && steps > 0)) {
      throw new TypeError(`predict takes a Float32Array of windows x steps x ${channels}, and the steps.`);
    }
    return this.#read(options, (stream, chosen, scratch) => {
      const [mean, variance] = [scratch.zeros(4 * count * classes), scratch.zeros(4 * count * classes)];
      check(c.surgsdk_stream_predict(stream, chosen, scratch.copy(windows), count, steps, mean, variance));
      return { mean: readFloats(mean, count * classes), variance: readFloats(variance, count * classes) };
    });
  }

  /** Gives its memory back now, where the garbage collector would some time. Freeing twice is safe. */
  free(): void {
    this.#stream.free();
    this.#frame.free();
    this.#attempt.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #read<T>(options: ScoreOptions, call: (stream: number, chosen: number, scratch: Scratch) => T): T {
    return Scratch.run((scratch) => {
      const chosen = scratch.structs("score_options", scoreOptions(options));
      return call(this.#stream.address, chosen, scratch);
    });
  }
}
