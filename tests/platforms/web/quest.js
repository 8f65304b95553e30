// A Quest 3 in Meta's emulator. Its frames come only when asked for, so a busy machine makes the same cut.
import { readFileSync } from "node:fs";

export async function emulateQuest(page) {
  await page.evaluateOnNewDocument(readFileSync("node_modules/iwer/build/iwer.min.js", "utf8"));
  await page.evaluateOnNewDocument(() => {
    globalThis.quest = new IWER.XRDevice(IWER.metaQuest3);
    quest.installRuntime({ forceInstall: true });
  });
}

/** `frames` are those of the blade's tip, from the middle of the line. */
export async function cutInHeadset(page, frames, picture) {
  await page.evaluate(() => {
    const waiting = [];
    globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
    globalThis.drawFrame = (seconds) => {
      performance.now = () => 1e6 + 1000 * seconds;
      for (const callback of waiting.splice(0)) callback(performance.now());
    };
    quest.quaternion.set(0, 0, 0, 1);
  });
  await page.setViewport({ width: 160, height: 120 }); // software draws every frame
  await page.$eval("#enter", (button) => button.click());
  await page.waitForFunction(() => drawFrame(-1) ?? quest.activeSession?.renderState.baseLayer, {
    polling: 50,
  });
  await page.evaluate(async (frames) => {
    const { BLADE_LENGTH, TISSUE } = await import("/try/scene.js");
    const hand = quest.controllers.right;
    const eyes = quest.position;
    for (const [time, tip, [x, y, z, w]] of frames) {
      const back = [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)];
      hand.position.set(
        ...["x", "y", "z"].map((axis, i) => eyes[axis] + TISSUE[axis] + tip[i] + BLADE_LENGTH * back[i]),
      );
      hand.quaternion.set(x, y, z, w);
      hand.updateButtonValue("trigger", 1);
      drawFrame(time);
    }
    hand.updateButtonValue("trigger", 0);
    drawFrame(frames.at(-1)[0] + 0.01);
  }, frames);
  await page.setViewport({ width: 1200, height: 800 });
  await page.evaluate(() => {
    Object.assign(quest.canvasContainer.querySelector("canvas"), { width: 1200, height: 800 });
    quest.quaternion.set(Math.sin(-0.33), 0, 0, Math.cos(-0.33)); // looks down at the tissue
    drawFrame(99);
  });
  await page.screenshot({ path: picture });
  await page.evaluate(() => quest.activeSession.end());
}
