// The daemon's cells, fetched in square blocks: those on screen, and each as often as it changes.
/** @import { Api } from "./api.js" */
/** @import { Sampled, Scene } from "./answers.js" */

/** Samples along a block's side. It also holds a border of one, for mixing across its edges. */
export const BLOCK = 128;
export const STRIDE = BLOCK + 2;

const MOST_IN_FLIGHT = 3;
const REFRESH_GAP_MS = 40;
const MOST_KEPT = 96;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/**
 * Planes that are fetched together.
 * @typedef {object} Feed
 * @property {string} key Changes when what it asks for does.
 * @property {number} fastMs Its rest after a change. That doubles with each answer that has none.
 * @property {number} slowMs
 * @property {boolean} [followsEye] Stays fast wherever the picked character can see.
 * @property {(rect: Record<string, number>) => Promise<Sampled & {planes: Record<string, string | null>}>} fetch
 */

/** @typedef {{x: number, z: number, radius: number}} Eye In cells. */

/** @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return bytes;
}

export class Block {
  /** STRIDE × STRIDE samples each, from the least z. @type {Map<string, Uint8Array>} */
  planes = new Map();
  /** @type {Map<string, {texts: Record<string, string | null>, restMs: number, askedMs: number}>} */
  fetched = new Map();
  /** @type {Set<string>} */
  pending = new Set();
  /** A new one with each change. */
  version = Symbol();

  /** Its first cell, and the cells along a sample. @param {number} x @param {number} z @param {number} step */
  constructor(x, z, step) {
    this.x = x;
    this.z = z;
    this.step = step;
  }

  /** @param {Eye} eye */
  isNear(eye) {
    const half = (BLOCK * this.step) / 2;
    return (
      Math.max(Math.abs(this.x + half - eye.x), Math.abs(this.z + half - eye.z)) < half + eye.radius
    );
  }

  /** Whether anything is visible along its side towards a neighbour. @param {number} dx @param {number} dz */
  showsTowards(dx, dz) {
    const first = dx > 0 ? STRIDE - 1 : dz > 0 ? STRIDE * (STRIDE - 1) : 0;
    const visible = this.planes.get("visible") ?? [];
    for (let i = 0; i < STRIDE; i++) {
      if (visible[first + i * (dx === 0 ? 1 : STRIDE)] > 0) {
        return true;
      }
    }
    return false;
  }

  /** Past the grid's edge, the last sample is repeated. @param {string} name @param {Uint8Array} bytes @param {Sampled} got */
  store(name, bytes, { x, z, columns, rows }) {
    const size = bytes.length / (columns * rows);
    const plane = new Uint8Array(STRIDE * STRIDE * size);
    const firstColumn = 1 + (x - this.x) / this.step;
    const firstRow = 1 + (z - this.z) / this.step;
    for (let row = 0; row < STRIDE; row++) {
      const from = Math.min(Math.max(row - firstRow, 0), rows - 1) * columns * size;
      const line = plane.subarray(row * STRIDE * size, (row + 1) * STRIDE * size);
      line.set(bytes.subarray(from, from + columns * size), firstColumn * size);
      line.copyWithin(0, firstColumn * size, (firstColumn + 1) * size);
      for (let i = (firstColumn + columns) * size; i < line.length; i++) {
        line[i] = line[i - size];
      }
    }
    this.planes.set(name, plane);
  }
}

export class Blocks {
  /** @type {Feed[]} */
  feeds = [];
  /** Least recently used first. @type {Map<string, Block>} */
  #kept = new Map();
  #inFlight = 0;
  #refreshedMs = 0;
  #failedUntilMs = 0;
  #api;
  #scene;
  #signal;

  /** @param {Api} api @param {Scene} scene @param {AbortSignal} signal */
  constructor(api, scene, signal) {
    this.#api = api;
    this.#scene = scene;
    this.#signal = signal;
  }

  /** The block that holds a cell. @param {number} x @param {number} z @param {number} step */
  at(x, z, step) {
    const span = BLOCK * step;
    const key = [Math.floor(x / span), Math.floor(z / span), step].join();
    const block = this.#kept.get(key) ?? new Block(x - (x % span), z - (z % span), step);
    this.#kept.delete(key);
    this.#kept.set(key, block);
    return block;
  }

  /** Drops the planes that are no longer asked for. @param {Feed[]} feeds */
  setFeeds(feeds) {
    this.feeds = feeds;
    for (const block of this.#kept.values()) {
      for (const [key, { texts }] of block.fetched) {
        if (!feeds.some((feed) => feed.key === key)) {
          Object.keys(texts).forEach((name) => block.planes.delete(name));
          block.fetched.delete(key);
        }
      }
    }
  }

  /** @param {Block} block */
  isComplete(block) {
    return this.feeds.every((feed) => block.fetched.has(feed.key));
  }

  /**
   * Asks for what the blocks lack, in their order. Failing that, it refreshes the most overdue.
   * @param {Set<Block>} blocks @param {Eye | null} eye @param {number} nowMs
   */
  tend(blocks, eye, nowMs) {
    for (const key of [...this.#kept.keys()].slice(0, -MOST_KEPT - blocks.size)) {
      this.#kept.delete(key);
    }
    let overdue = null;
    for (const block of blocks) {
      for (const feed of this.feeds.filter(({ key }) => !block.pending.has(key))) {
        if (this.#inFlight >= MOST_IN_FLIGHT || nowMs < this.#failedUntilMs) {
          return;
        }
        const last = block.fetched.get(feed.key);
        if (last === undefined) {
          void this.#fetch(block, feed, nowMs);
          continue;
        }
        const restMs = feed.followsEye && eye && block.isNear(eye) ? feed.fastMs : last.restMs;
        const lateness = (nowMs - last.askedMs) / restMs;
        if (lateness > (overdue?.lateness ?? 1)) {
          overdue = { block, feed, lateness };
        }
      }
    }
    if (overdue && this.#inFlight < MOST_IN_FLIGHT && nowMs - this.#refreshedMs >= REFRESH_GAP_MS) {
      this.#refreshedMs = nowMs;
      void this.#fetch(overdue.block, overdue.feed, nowMs);
    }
  }

  /** A view that crosses into a resting block would end in a straight edge. @param {Block} block @param {Feed} feed */
  #rouseNeighbours(block, feed) {
    const span = BLOCK * block.step;
    for (const [dx, dz] of SIDES) {
      const key = [block.x / span + dx, block.z / span + dz, block.step].join();
      const last = this.#kept.get(key)?.fetched.get(feed.key);
      if (last && block.showsTowards(dx, dz)) {
        last.restMs = feed.fastMs;
      }
    }
  }

  /** @param {Block} block @param {Feed} feed @param {number} askedMs */
  async #fetch(block, feed, askedMs) {
    const { step } = block;
    const [x, z] = [Math.max(block.x - step, 0), Math.max(block.z - step, 0)];
    const width = Math.min(block.x + (BLOCK + 1) * step, this.#scene.cells_x) - x;
    const depth = Math.min(block.z + (BLOCK + 1) * step, this.#scene.cells_z) - z;
    this.#inFlight++;
    block.pending.add(feed.key);
    try {
      const got = await feed.fetch({ x, z, width, depth, step });
      if (this.feeds.some(({ key }) => key === feed.key)) {
        const last = block.fetched.get(feed.key);
        const changed = Object.entries(got.planes).filter(
          ([name, text]) => text !== last?.texts[name],
        );
        for (const [name, text] of changed) {
          block.version = Symbol();
          block.planes.delete(name);
          if (text !== null) {
            block.store(name, decode(text), got);
          }
        }
        if (feed.followsEye && changed.length > 0) {
          this.#rouseNeighbours(block, feed);
        }
        const restMs = !last ? 4 * feed.fastMs : changed.length ? feed.fastMs : 2 * last.restMs;
        block.fetched.set(feed.key, {
          texts: got.planes,
          restMs: Math.min(restMs, feed.slowMs),
          askedMs,
        });
      }
    } catch (error) {
      this.#failedUntilMs = performance.now() + this.#api.report(error, this.#signal);
    } finally {
      this.#inFlight--;
      block.pending.delete(feed.key);
    }
  }
}
