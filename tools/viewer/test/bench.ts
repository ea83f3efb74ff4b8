// How smooth the viewer is: frame and script times under load, beside those of an empty scene.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "playwright-core";
import { Daemon } from "../../client/js/test/daemon.js";
import { launch, painted } from "./browser.js";

const MEASURE_MS = 5000;
const TERRAIN_SIDE = 1025;
const CONFIG = `
[scene empty]
width = 2000
depth = 2000
[scene town]
width = 2000
depth = 2000
[scene wide]
width = 16000
depth = 16000
terrain = wide.r16
terrain_heights = 0, 900
`;

function makeHills(): Uint16Array {
  return Uint16Array.from({ length: TERRAIN_SIDE ** 2 }, (_, i) => {
    const [x, z] = [i % TERRAIN_SIDE, Math.floor(i / TERRAIN_SIDE)];
    const wave = (size: number) =>
      size * Math.sin(x / size + Math.cos(z / size / 2)) * Math.cos(z / size + size);
    return 32768 + 200 * (wave(97) + wave(37) + wave(11) + wave(4));
  });
}

/** Drags and turns the wheel, as someone looking around would. */
async function roam(page: Page): Promise<void> {
  for (let turn = 0, endMs = Date.now() + MEASURE_MS; Date.now() < endMs; turn++) {
    await page.mouse.move(600, 400);
    await page.mouse.down();
    await page.mouse.move(turn % 2 ? 400 : 800, 450, { steps: 20 });
    await page.mouse.up();
    await page.mouse.wheel(0, turn % 8 < 5 ? -240 : 240);
  }
}

async function measure(page: Page, act?: (page: Page) => Promise<void>) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spentMs = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return ["ScriptDuration", "TaskDuration"].map(
      (key) => 1000 * metrics.find(({ name }) => name === key)!.value,
    );
  };
  let requests = 0;
  page.on("request", () => requests++);
  const before = await spentMs();
  const timing = page.evaluate(async (ms) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1)! - times[0]! < ms) {
      times.push(await new Promise(requestAnimationFrame));
    }
    return times
      .slice(1)
      .map((time, i) => time - times[i]!)
      .sort((a, b) => a - b);
  }, MEASURE_MS);
  const acting = act?.(page);
  const gaps = await timing;
  const [script, busy] = (await spentMs()).map((ms, i) => (ms - before[i]!) / gaps.length);
  const row = {
    "frames/s": (1000 * gaps.length) / MEASURE_MS,
    "p50 ms": gaps[gaps.length >> 1]!,
    "p95 ms": gaps[Math.floor(0.95 * gaps.length)]!,
    "script ms/frame": script!,
    "main thread ms/frame": busy!,
    "requests/s": (1000 * requests) / MEASURE_MS,
  };
  await acting;
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(1))]),
  );
}

const daemon = new Daemon(CONFIG);
const browser = await launch();
const rows: Record<string, object> = {};

async function run(name: string, fragment: string, act?: typeof roam): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${(await daemon.ctl("open")).trim()}&${fragment}`);
  await painted(page);
  await pause(1500);
  rows[name] = await measure(page, act);
  await page.close();
}

async function withCrowd(scene: string, first: number, body: () => Promise<void>): Promise<void> {
  const options = `--scene ${scene} --characters 5000 --first-character ${first} --rate 2 --seconds 120`;
  const load = spawn(
    join(process.env.FOG_BUILD!, "fogload"),
    ["--data", daemon.data, ...options.split(" ")],
    { stdio: ["ignore", "ignore", "inherit"] },
  );
  const ended = once(load, "exit");
  await body().finally(() => load.kill("SIGINT"));
  await ended;
}

try {
  writeFileSync(join(daemon.folder, "wide.r16"), makeHills());
  await daemon.start();
  await run("empty scene", "scene=empty");
  await run("empty scene, panning and zooming", "scene=empty", roam);
  await withCrowd("town", 1, async () => {
    await run("5,000 moving", "scene=town");
    await run("5,000, following one", "scene=town&character=1&follow=1&at=0,0,2");
  });
  await withCrowd("wide", 5001, async () => {
    await run("16 km, 5,000 moving", "scene=wide");
    await run("16 km, panning and zooming", "scene=wide", roam);
  });
  console.table(rows);
} finally {
  await Promise.all([browser.close(), daemon.kill()]);
  rmSync(daemon.folder, { recursive: true });
}
