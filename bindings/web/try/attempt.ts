// An attempt's frames, what the models make of them, and their file.
import { type Metrics, type Moment, type Result, type Scorer, SurgError } from "../src/index.js";

/** In seconds and metres from the middle of the line, in OpenXR's axes. A pen or mouse has no rotation. */
export interface Frame {
  time: number;
  position: number[];
  rotation?: number[];
  valid: boolean;
}

export interface Attempt {
  /** "controller", or a pointer's type such as "mouse". */
  device: string;
  frames: Frame[];
}

export interface Verdict {
  headline: string;
  detail: string;
  result?: Result;
  moments: Moment[];
  metrics?: Metrics;
  experts?: { low: Metrics; high: Metrics };
}

/** Where an input device sends its attempts. */
export interface Listener {
  changed(attempt: Attempt): void;
  ended(attempt: Attempt): Verdict;
}

export const HALF_LINE = 0.05; // metres
const LINE = { path: [-HALF_LINE, HALF_LINE].map((x) => [x, 0, 0]), normal: [0, 1, 0] };
const LONGEST = 120; // seconds
const ADVICE: Record<string, string> = {
  action_too_long: `An attempt lasts at most ${LONGEST} s.`,
  no_contact: "The blade never touched the skin. Lower its tip onto the line.",
};
const UNTURNED = [0, 0, 0, 1];
const LEAST_COST = 0.05; // points

/** Any model can measure, but only a `grader` made for this device may score. */
export function assess({ frames }: Attempt, grader: Scorer | undefined, measurer: Scorer): Verdict {
  const scorer = grader ?? measurer;
  const maxRate = Math.max(frames.length / LONGEST, 1);
  const stream = scorer.stream({ maxSeconds: LONGEST, maxRate, target: LINE });
  const verdict: Verdict = { headline: "No score", detail: "", moments: [] };
  try {
    for (const { time, position, rotation = UNTURNED, valid } of frames)
      stream.push(time, position, rotation, valid);
    verdict.metrics = { ...stream.metrics(), ...stream.targetMetrics() };
    if (!grader)
      return { ...verdict, headline: "Measures only", detail: "A pen or mouse is not graded as a scalpel." };
    const result = stream.score();
    const interval = `${result.calibrated ? "90%" : "Uncalibrated"} interval`;
    return {
      ...verdict,
      headline: `${result.score.toFixed(1)} out of 10`,
      detail: `${interval}: ${result.low.toFixed(1)} to ${result.high.toFixed(1)}`,
      result,
      moments: stream.explain(),
      experts: grader.expertRange(),
    };
  } catch (error) {
    if (!(error instanceof SurgError)) throw error;
    return { ...verdict, detail: ADVICE[error.reason] ?? error.message };
  } finally {
    stream.free();
  }
}

/** The three runs of costly moments that cost most, worst first. */
export function costliest({ moments }: Verdict): Moment[] {
  const runs: Moment[] = [];
  for (const [index, { start, end, contribution }] of moments.entries()) {
    if (contribution > -LEAST_COST) continue;
    const run = moments[index - 1]?.contribution <= -LEAST_COST ? runs.pop() : undefined;
    runs.push({ start: run?.start ?? start, end, contribution: (run?.contribution ?? 0) + contribution });
  }
  return runs.sort((a, b) => a.contribution - b.contribution).slice(0, 3);
}

export function describe({ start, end, contribution }: Moment): string {
  return `Lost ${(-contribution).toFixed(1)} from ${start.toFixed(1)} to ${end.toFixed(1)} s`;
}

/** surgsdk's native CSV, with the very floats that were scored, and the line. */
export function toCsv({ frames }: Attempt): string {
  const turns = frames.some((frame) => frame.rotation) ? ",rot_x,rot_y,rot_z,rot_w" : "";
  const rows = frames.map(({ time, position, rotation = [], valid }) =>
    [time, ...position.map(Math.fround), ...rotation.map(Math.fround), Number(valid)].join(","),
  );
  const target = `# surgsdk target: ${LINE.path.map((point) => [...point, ...LINE.normal].join(" ")).join(" / ")}`;
  return ["# axes: openxr", `time,pos_x,pos_y,pos_z${turns},valid`, target, ...rows, ""].join("\n");
}
