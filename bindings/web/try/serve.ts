#!/usr/bin/env node
// surgsdk-try [--port N]: serves the page to this machine alone.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { parseArgs } from "node:util";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".surgmodel": "application/octet-stream",
};
// The browser itself then keeps the page from reaching any other address.
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:; form-action 'none'";

const root = new URL("../", import.meta.url);
const files = new Map([["/", "try/index.html"]]);
for (const folder of ["", "src/", "try/"]) {
  for (const name of readdirSync(new URL(folder, root))) {
    if (extname(name) in TYPES) files.set(`/${folder}${name}`, folder + name);
  }
}

const server = createServer((request, response) => {
  const file = files.get(request.url?.split("?")[0] ?? "");
  if (file === undefined) return void response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": TYPES[extname(file)], "Content-Security-Policy": POLICY });
  response.end(readFileSync(new URL(file, root)));
});

function fail(error: unknown): never {
  console.error(`${(error as Error).message}\nUsage: surgsdk-try [--port NUMBER]`);
  process.exit(1);
}

try {
  const { port } = parseArgs({ options: { port: { type: "string", default: "8470" } } }).values;
  server.on("error", fail).listen(Number(port), "127.0.0.1", () => {
    const { port } = server.address() as AddressInfo;
    console.log(`Open http://localhost:${port}/ and stop with Ctrl+C.`);
    console.log(`For a Quest on a USB cable, first run: adb reverse tcp:${port} tcp:${port}`);
  });
} catch (error) {
  fail(error);
}
