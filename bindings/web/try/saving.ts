// The list of attempts, each with a link to its file.
import { type Attempt, toCsv } from "./attempt.js";
import { element, make } from "./results.js";

const DOWNLOAD_GAP = 200; // ms; browsers drop downloads that come faster
const unsaved = new Set<HTMLAnchorElement>();

export function keep(attempt: Attempt, headline: string): void {
  const code = element<HTMLInputElement>("participant").value.replace(/[^\p{L}\p{N}-]/gu, "_") || "attempt";
  const stamp = new Date().toISOString().replace(/\D/g, "");
  const name = `${code}_${attempt.device}_${stamp.slice(0, 8)}-${stamp.slice(8)}.csv`;
  const link = make("a", name);
  link.download = name;
  link.href = URL.createObjectURL(new Blob([toCsv(attempt)], { type: "text/csv" }));
  link.addEventListener("click", () => {
    unsaved.delete(link);
    showCount();
  });
  unsaved.add(link);
  element("attempts").prepend(make("li", link, make("span", headline)));
  showCount();
}

function showCount(): void {
  const button = element<HTMLButtonElement>("save");
  button.disabled = unsaved.size === 0;
  button.textContent = unsaved.size ? `Save ${unsaved.size} as CSV` : "Save as CSV";
}

element("save").addEventListener("click", async () => {
  const asked = [...unsaved]; // an attempt that ends meanwhile waits for the next click
  for (const link of asked) {
    if (unsaved.has(link)) link.click();
    await new Promise((resolve) => setTimeout(resolve, DOWNLOAD_GAP));
  }
});
addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});
