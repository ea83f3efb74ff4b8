// What lies under the fog: the overhead image, or else shaded terrain and walls.
/** @import { Block } from "./blocks.js" */
/** @import { Sampler } from "./sampler.js" */
import { STRIDE } from "./blocks.js";
import { ramp, toOklab } from "./colour.js";
import { PIXELS, SOLID, TILE, WALL_LOW_X, WALL_LOW_Z } from "./sampler.js";

const LAND = ramp(["#3d5f5c", "#5f7d5a", "#8f9468", "#9c8a74", "#e2e0dc"]);
const FLOOR = [92, 101, 116];
const ROCK = [27, 32, 41];
const RIM = [176, 186, 202];

/**
 * A tile's pixels, 4 bytes each: the colour, and its lightness in OKLab.
 * @typedef {Uint8ClampedArray} Base
 */

/** @param {Base} base */
export function addLightness(base) {
  for (let i = 0, last = -1, lightness = 0; i < base.length; i += 4) {
    const colour = (base[i] << 16) | (base[i + 1] << 8) | base[i + 2];
    if (colour !== last) {
      lightness = 255 * toOklab(base[i], base[i + 1], base[i + 2])[0];
      last = colour;
    }
    base[i + 3] = lightness;
  }
  return base;
}

/** The picture's rows run from the least z, and it may be cut short by the scene's edge.
 * @param {Uint8Array} rgb @param {number} columns @param {number} rows */
export function baseFromImage(rgb, columns, rows) {
  const base = new Uint8ClampedArray(4 * PIXELS);
  for (let y = 0, to = 0; y < TILE; y++) {
    const row = Math.min(TILE - 1 - y, rows - 1) * columns;
    for (let x = 0; x < TILE; x++, to += 4) {
      const from = 3 * (row + Math.min(x, columns - 1));
      base[to] = rgb[from];
      base[to + 1] = rgb[from + 1];
      base[to + 2] = rgb[from + 2];
    }
  }
  return addLightness(base);
}

/** Lit from the north-west, as maps are. @param {Uint8Array} height @param {number} slopePerLevel */
function shadeTerrain(height, slopePerLevel) {
  /** @param {number} i */
  const level = (i) => height[2 * i] | (height[2 * i + 1] << 8);
  const colours = new Uint8Array(3 * STRIDE * STRIDE);
  for (let i = 0; i < STRIDE * STRIDE; i++) {
    const [column, row] = [i % STRIDE, Math.floor(i / STRIDE)];
    const [west, east] = [Number(column > 0), Number(column < STRIDE - 1)];
    const [south, north] = [Number(row > 0), Number(row < STRIDE - 1)];
    const alongX = (slopePerLevel * (level(i + east) - level(i - west))) / (west + east);
    const alongZ =
      (slopePerLevel * (level(i + north * STRIDE) - level(i - south * STRIDE))) / (south + north);
    const sun = (0.7 * (alongX - alongZ) + 0.7) / Math.sqrt(alongX * alongX + alongZ * alongZ + 1);
    const shade = 0.35 + 0.75 * Math.max(sun, 0);
    for (let k = 0; k < 3; k++) {
      colours[3 * i + k] = Math.min(LAND[3 * height[2 * i + 1] + k] * shade, 255);
    }
  }
  return colours;
}

/**
 * Calls `visit` for each pixel of a thin wall or of the face of a solid one, and for those inside.
 * @param {Uint8Array} walls @param {Sampler} sampler @param {number} samplePx
 * @param {(pixel: number, isEdge: boolean) => void} visit
 */
export function traceWalls(walls, sampler, samplePx, visit) {
  const edgePx = samplePx >= 16 ? 2 : 1;
  for (let pixel = 0; pixel < PIXELS; pixel++) {
    const own = sampler.own[pixel];
    if (walls[own] !== 0) {
      const [x, y] = [(pixel % TILE) % samplePx, Math.floor(pixel / TILE) % samplePx];
      const isSolid = (walls[own] & SOLID) !== 0;
      const isEdge =
        (x < edgePx && (isSolid ? !(walls[own - 1] & SOLID) : walls[own] & WALL_LOW_X)) ||
        (y >= samplePx - edgePx &&
          (isSolid ? !(walls[own - STRIDE] & SOLID) : walls[own] & WALL_LOW_Z)) ||
        (isSolid && x >= samplePx - edgePx && !(walls[own + 1] & SOLID)) ||
        (isSolid && y < edgePx && !(walls[own + STRIDE] & SOLID));
      if (isEdge || isSolid) {
        visit(pixel, Boolean(isEdge));
      }
    }
  }
}

/** @type {WeakMap<Uint8Array, Uint8Array>} */
const shaded = new WeakMap();

/** @param {Block["planes"]} planes @param {Sampler} sampler @param {number} samplePx @param {number} slopePerLevel */
export function baseFromCells(planes, sampler, samplePx, slopePerLevel) {
  const base = new Uint8ClampedArray(4 * PIXELS);
  const [height, walls] = [planes.get("height"), planes.get("walls")];
  const land = height && (shaded.get(height) ?? shadeTerrain(height, slopePerLevel));
  if (height && land) {
    shaded.set(height, land);
  }
  const channel = new Uint8Array(PIXELS);
  for (let k = 0; k < 3; k++) {
    const values = land ? sampler.spread(land, channel, k) : channel.fill(FLOOR[k]);
    for (let pixel = 0; pixel < PIXELS; pixel++) {
      base[4 * pixel + k] = values[pixel];
    }
  }
  if (walls) {
    traceWalls(walls, sampler, samplePx, (pixel, isEdge) =>
      base.set(isEdge ? RIM : ROCK, 4 * pixel),
    );
  }
  return addLightness(base);
}
