// node browser.js CHROMIUM PLAN.json: uses the page as a person would, and prints what it showed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { cutInHeadset, emulateQuest } from "./quest.js";
import { replay } from "./replay.js";

const [executablePath, planFile] = process.argv.slice(2);
const plan = JSON.parse(readFileSync(planFile));

const server = spawn("node_modules/.bin/surgsdk-try", ["--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => server.kill());
const [address] = String(await once(server.stdout, "data")).match(/http:\S+/);
const browser = await puppeteer.launch({
  executablePath,
  args: [
    ...[
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-component-update",
      "--disable-quic",
    ],
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ],
  defaultViewport: { width: 1200, height: 800 },
  downloadBehavior: { policy: "allow", downloadPath: plan.folder },
  timeout: 300_000,
  protocolTimeout: 600_000,
});
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
const found = { address, requests: [], errors: [] };
page.on("request", (request) => found.requests.push(request.url()));
page.on("pageerror", (error) => found.errors.push(error.message));

const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const until = (selector, text) =>
  page.waitForFunction(
    (s, t) => document.querySelector(s).textContent.includes(t),
    { polling: 50 },
    selector,
    text,
  );

async function saved(picture) {
  await until("#save", "Save 1");
  await page.screenshot({ path: `${plan.folder}/${picture}.png` });
  const file = await textOf("#attempts a");
  await page.click("#save");
  while (!readdirSync(plan.folder).includes(file)) await setTimeout(20);
  return { file, headline: await textOf("#headline"), shown: await textOf("[aria-live]") };
}

// The events carry their own times, so that a busy machine makes the same stroke.
async function stroke(pointerType) {
  const input = await page.createCDPSession();
  const { x, y, width, height } = await (await page.$("#board")).boundingBox();
  const began = Date.now() / 1000;
  const send = (type, [time, along, across]) =>
    input.send("Input.dispatchMouseEvent", {
      ...{ type, pointerType, button: "left", buttons: 1, timestamp: began + time },
      ...{ x: x + width / 2 + (along * width) / 0.14, y: y + height / 2 + (across * width) / 0.14 },
    });
  await send("mousePressed", plan.stroke[0]);
  await Promise.all(plan.stroke.slice(1).map((point) => send("mouseMoved", point)));
  await send("mouseReleased", plan.stroke.at(-1));
  return saved(pointerType);
}

await emulateQuest(page);
await page.goto(address);
await until("#headline", "Ready");
found.scores = await page.evaluate(`(async () => {
  const { Scorer } = await import("/src/index.js");
  const scorer = await Scorer.load(await (await fetch("/cut.surgmodel")).arrayBuffer());
  return (${replay})(scorer, ${JSON.stringify(plan.cuts)});
})()`);

await page.type("#participant", "<b>Zoë/1");
found.mouse = await stroke("mouse");
const chooser = await page.$("#pointer-model");
await chooser.uploadFile(plan.scalpelModel);
await until("#headline", "did not work");
found.scalpelModel = await textOf("#detail");
await chooser.uploadFile(plan.pointerModel);
await until("#pointer-note", ".surgmodel");
found.pen = await stroke("pen");

await cutInHeadset(page, plan.cut, `${plan.folder}/headset.png`);
found.controller = await saved("controller");
await browser.close();
console.log(JSON.stringify(found));
process.exit();
