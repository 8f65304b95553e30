import { Scorer } from "../src/index.js";
import { type Attempt, assess } from "./attempt.js";
import { drawBoard } from "./board.js";
import { enterHeadset } from "./headset.js";
import { followPointer } from "./pointer.js";
import { element, showVerdict } from "./results.js";
import { keep } from "./saving.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showVerdict({ headline: "That did not work", detail: event.reason.message, moments: [] });
});

const board = element<HTMLCanvasElement>("board");
const bundled = await Scorer.load(await (await fetch("/incision.surgmodel")).arrayBuffer());
bundled.selfTest();
const graders: { controller: Scorer; pointer?: Scorer } = { controller: bundled };

const listener = {
  changed: (attempt: Attempt) => drawBoard(board, attempt),
  ended(attempt: Attempt) {
    const verdict = assess(
      attempt,
      graders[attempt.device === "controller" ? "controller" : "pointer"],
      bundled,
    );
    drawBoard(board, attempt, verdict);
    showVerdict(verdict);
    keep(attempt, verdict.headline);
    return verdict;
  },
};

for (const device of ["controller", "pointer"] as const) {
  const input = element<HTMLInputElement>(`${device}-model`);
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    const reading = file.arrayBuffer();
    input.value = ""; // the note beside it names the model in use, which a bad file does not change
    const scorer = await Scorer.load(await reading);
    scorer.selfTest();
    if (scorer.tools.length > 1 || scorer.extras.length > 0) {
      throw new Error("This page records one tool and no extra channels, but that model needs more.");
    }
    if (device === "pointer" && scorer.usesRotation[0]) {
      throw new Error("That model needs a tool's rotation, which a pen or mouse does not give.");
    }
    graders[device] = scorer;
    element(`${device}-note`).textContent = file.name;
  });
}

const enter = element<HTMLButtonElement>("enter");
enter.addEventListener("click", () => enterHeadset(board, listener));
enter.disabled = !(await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false));
enter.textContent = enter.disabled ? "No headset found" : "Enter VR";
drawBoard(board);
followPointer(board, listener);
showVerdict({ headline: "Ready", detail: "Trace the line from Start to End.", moments: [] });
