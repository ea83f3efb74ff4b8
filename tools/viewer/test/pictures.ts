// Screenshots of the viewer's main states, in each scene of the daemon that FOG_DATA names.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fragmentOf, launch, painted } from "./browser.js";

const [fogctl = "fogctl", folder = "."] = process.argv.slice(2);
const link = execFileSync(fogctl, ["open"], { encoding: "utf8" }).trim();
const browser = await launch();
const deviceScaleFactor = Number(process.env.SCALE ?? 1);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor });

async function take(name: string): Promise<void> {
  const path = join(folder, `${name.replace(/[^\w-]+/g, "_")}.png`);
  // Long enough for the polls and fades that a change sets off.
  await pause(2000);
  if (await page.isVisible("#map")) {
    await painted(page);
    await pause(400);
  }
  await page.screenshot({ path });
  console.log(path);
}

async function takeSwitched(name: string, switches: string): Promise<void> {
  const inputs = await page.locator(switches).all();
  for (const input of inputs) {
    await input.check();
  }
  await take(name);
  for (const input of inputs) {
    await input.uncheck();
  }
}

async function tour(scene: string): Promise<void> {
  await page.selectOption("#scene", scene);
  await page.selectOption("#top-scope", "scene");
  await take(`${scene}-whole`);
  await takeSwitched(`${scene}-heat`, "[name=heatmap]");
  if (await page.isVisible("#top button")) {
    await page.click("#top button");
    await page.locator("#follow").click();
    await take(`${scene}-following`);
    await page.click("#fit");
    await page.selectOption("#scene", scene);
    await take(`${scene}-explored`);
    await takeSwitched(`${scene}-overlays`, "[name=walls], [name=remaining], [name^=layer]");
    await page.click("#unpick");
  }
}

try {
  await page.goto(new URL("/", link).href);
  await take("gate");
  await page.goto(link);
  await painted(page);
  // VIEW is a fragment to take in place of the tour, for a picture that was composed in a browser.
  if (process.env.VIEW) {
    await page.goto(new URL(`/#${process.env.VIEW}`, link).href);
    await pause(10_000);
    await take(`${fragmentOf(page).get("scene")}-view`);
  } else {
    for (const scene of await page.locator("#scene option").allTextContents()) {
      await tour(scene);
    }
    await page.setViewportSize({ width: 390, height: 844 });
    await page.reload();
    await take("narrow");
  }
} finally {
  await browser.close();
}
