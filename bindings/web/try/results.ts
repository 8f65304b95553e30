// A verdict, on the page.
import { costliest, describe, type Verdict } from "./attempt.js";

// Each measure's label, its unit, and how many of those are in the runtime's.
const MEASURES = {
  coverage: ["Line covered", "%", 100],
  distance: ["Distance from the line", " mm", 1000],
  overshoot: ["Overshoot", " mm", 1000],
  max_depth: ["Greatest depth", " mm", 1000],
  time: ["Time", " s", 1],
  path_length: ["Path length", " cm", 100],
  straightness: ["Straightness", "%", 100],
  mean_speed: ["Mean speed", " cm/s", 100],
  idle_time: ["Time at rest", " s", 1],
  sparc: ["Smoothness (nearer 0 is smoother)", "", 1],
} as const;

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text, never markup. */
export function make<K extends keyof HTMLElementTagNameMap>(tag: K, ...content: (string | Node)[]) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

export function showVerdict(verdict: Verdict): void {
  const { headline, detail, result, metrics, experts } = verdict;
  element("headline").textContent = headline;
  element("detail").textContent = detail;

  element("scale").hidden = element("points").hidden = !result;
  if (result) {
    for (const name of ["low", "score", "high"] as const) {
      element("scale").style.setProperty(`--${name}`, `${10 * result[name]}%`);
    }
    const costs = costliest(verdict).map((moment) => make("li", describe(moment)));
    element("costs").replaceChildren(...costs);
    element("no-costs").hidden = costs.length > 0;
  }

  element("measures").hidden = !metrics;
  element("experts").hidden = !experts;
  if (!metrics) return;
  const rows = Object.entries(MEASURES).map(([name, [label, unit, factor]]) => {
    const shown = (values: typeof metrics) => (values[name] * factor).toFixed(1);
    const range =
      experts && name in experts.low ? `${shown(experts.low)} to ${shown(experts.high)}${unit}` : "";
    const best = experts ? [make("td", range)] : [];
    return make("tr", make("th", label), make("td", shown(metrics) + unit), ...best);
  });
  element("rows").replaceChildren(...rows);
}
