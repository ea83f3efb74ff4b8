// Headless Chromium, and ways to read what the viewer has drawn.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type Page } from "playwright-core";

export function launch(): Promise<Browser> {
  const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath?.find(existsSync);
  assert.ok(executablePath, "install chromium, or put a browser's path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const fragmentOf = (page: Page) => new URLSearchParams(new URL(page.url()).hash.slice(1));

/** Until every tile on screen is painted as the view asks. */
export async function painted(page: Page): Promise<void> {
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  await page.locator("#map[aria-busy=false]").waitFor();
}

/** Where a point of the world is in the window, worked out from the address alone. */
export async function locate(page: Page, x: number, z: number): Promise<[number, number]> {
  const [atX, atZ, zoom] = fragmentOf(page).get("at")!.split(",").map(Number);
  const box = (await page.locator("#map").boundingBox())!;
  const scale = 2 ** zoom!;
  return [box.x + box.width / 2 + (x - atX!) * scale, box.y + box.height / 2 - (z - atZ!) * scale];
}

export async function pixel(page: Page, canvas: string, x: number, z: number) {
  const [r = 0, g = 0, b = 0, a = 0] = await page.locator(`#${canvas}`).evaluate(
    (element: HTMLCanvasElement, [left, top]) => {
      const box = element.getBoundingClientRect();
      return [...element.getContext("2d")!.getImageData(left - box.x, top - box.y, 1, 1).data];
    },
    await locate(page, x, z),
  );
  return { r, g, b, a };
}

/** Which of the three states the ground at a point looks like. */
export async function look(page: Page, x: number, z: number): Promise<string> {
  const { r, g, b, a } = await pixel(page, "ground", x, z);
  return a < 255
    ? "blank"
    : r + g + b < 40
      ? "black"
      : r > b + 15
        ? "warm"
        : b > r + 10
          ? "cold"
          : "grey";
}
