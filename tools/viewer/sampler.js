// Spreads a block's samples over a tile's pixels: softly, but never through a wall.
import { STRIDE } from "./blocks.js";

/** Pixels along a tile's side. They run from the greatest z, as on screen. */
export const TILE = 256;
export const PIXELS = TILE * TILE;

export const SOLID = 1;
export const WALL_LOW_X = 2;
export const WALL_LOW_Z = 4;

/** @typedef {{column: number, row: number, count: number}} Window A square of a block's samples. */

/** @param {Uint8Array} walls @param {number} a @param {number} b Its neighbour. @param {number} bit */
const isCut = (walls, a, b, bit) =>
  (((walls[a] ^ walls[b]) & SOLID) | (walls[Math.max(a, b)] & bit)) !== 0;

/** One serves every tile in turn, so painting allocates next to nothing. */
export class Sampler {
  /** The sample that each pixel lies in. */
  own = new Uint16Array(PIXELS);
  #beside = new Uint16Array(PIXELS);
  #over = new Uint16Array(PIXELS);
  #across = new Uint16Array(PIXELS);
  /** The neighbour's share, of 256, by the pixel's column or row. */
  #shares = new Int32Array(TILE);
  #window = { column: 0, row: 0, count: 0 };

  /** @param {Window} window @param {Uint8Array | undefined} walls */
  aim(window, walls) {
    const size = TILE / window.count;
    const cells = new Int32Array(TILE);
    const sides = new Int32Array(TILE);
    for (let i = 0; i < TILE; i++) {
      const offset = ((i % size) + 0.5) / size - 0.5;
      cells[i] = Math.floor(i / size);
      sides[i] = Math.sign(offset);
      this.#shares[i] = 256 * Math.abs(offset);
    }
    this.#window = window;
    for (let y = 0, pixel = 0; y < TILE; y++) {
      const first = (window.row + window.count - cells[y]) * STRIDE + window.column + 1;
      for (let x = 0; x < TILE; x++, pixel++) {
        const own = first + cells[x];
        let beside = own + sides[x];
        let over = own - sides[y] * STRIDE;
        let across = over + sides[x];
        if (walls && walls[own] | walls[beside] | walls[over] | walls[across]) {
          const isCornered =
            isCut(walls, beside, across, WALL_LOW_Z) || isCut(walls, over, across, WALL_LOW_X);
          beside = isCut(walls, own, beside, WALL_LOW_X) ? own : beside;
          over = isCut(walls, own, over, WALL_LOW_Z) ? own : over;
          across = beside === own ? over : over === own ? beside : isCornered ? own : across;
        }
        this.own[pixel] = own;
        this.#beside[pixel] = beside;
        this.#over[pixel] = over;
        this.#across[pixel] = across;
      }
    }
  }

  /**
   * Gives each pixel its value of one channel.
   * @template {Uint8Array | Float32Array} Pixels
   * @param {Uint8Array | Float32Array} plane @param {Pixels} pixels
   */
  spread(plane, pixels, channel = 0) {
    const size = plane.length / (STRIDE * STRIDE);
    const [own, beside, over, across, shares] = [
      this.own,
      this.#beside,
      this.#over,
      this.#across,
      this.#shares,
    ];
    if (this.#isEven(plane, size, channel)) {
      pixels.fill(plane[own[0] * size + channel]);
      return pixels;
    }
    for (let y = 0, pixel = 0; y < TILE; y++) {
      const v = shares[y];
      for (let x = 0; x < TILE; x++, pixel++) {
        const u = shares[x];
        const near =
          plane[own[pixel] * size + channel] * (256 - u) +
          plane[beside[pixel] * size + channel] * u;
        const far =
          plane[over[pixel] * size + channel] * (256 - u) +
          plane[across[pixel] * size + channel] * u;
        pixels[pixel] = (near * (256 - v) + far * v) / 65536;
      }
    }
    return pixels;
  }

  /** @param {Uint8Array | Float32Array} plane @param {number} size @param {number} channel */
  #isEven(plane, size, channel) {
    const { column, row, count } = this.#window;
    const first = plane[(row * STRIDE + column) * size + channel];
    for (let j = row; j < row + count + 2; j++) {
      for (let i = column; i < column + count + 2; i++) {
        if (plane[(j * STRIDE + i) * size + channel] !== first) {
          return false;
        }
      }
    }
    return true;
  }
}

/** A hash of all that a tile is painted from. @param {Iterable<Uint8Array>} planes @param {Window} window */
export function fingerprint(planes, { column, row, count }) {
  let hash = 0;
  for (const plane of planes) {
    const size = plane.length / (STRIDE * STRIDE);
    for (let j = row; j < row + count + 2; j++) {
      for (let i = (j * STRIDE + column) * size, end = i + (count + 2) * size; i < end; i++) {
        hash = Math.imul(hash ^ plane[i], 16777619) + 1;
      }
    }
  }
  return hash;
}
