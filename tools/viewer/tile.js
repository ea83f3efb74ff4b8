// A square of the ground as a picture, which fades from what it was to what it is.
/** @import { Base } from "./base.js" */
import { make, penOf } from "./dom.js";
import { TILE } from "./sampler.js";

export const FADE_MS = 260;

const blank = () => make("canvas", { width: TILE, height: TILE });

export class Tile {
  /** From the overhead image: null if the floor has none. @type {Base | null | undefined} */
  image;
  isFetching = false;
  /** From the cells, and the walls that it shows. @type {{base: Base, walls: unknown} | undefined} */
  drawn;
  /** What its newest picture was painted from. @type {{style: number, version: unknown, print: number}} */
  source = { style: -1, version: null, print: NaN };
  /** When it first showed a picture. */
  bornMs = Infinity;
  #shownMs = -Infinity;
  #old = blank();
  #shown = blank();
  #staged = blank();

  /** Its first cell, and the cells along its side. @param {number} x @param {number} z @param {number} span */
  constructor(x, z, span) {
    this.x = x;
    this.z = z;
    this.span = span;
  }

  /** Holds a picture until `show`. @param {ImageData} picture */
  stage(picture) {
    penOf(this.#staged).putImageData(picture, 0, 0);
  }

  /** The staged picture fades in over whatever is on screen now. @param {number} nowMs */
  show(nowMs) {
    if (this.bornMs < nowMs) {
      Object.assign(penOf(this.#old), { globalAlpha: this.#share(nowMs) }).drawImage(
        this.#shown,
        0,
        0,
      );
    }
    [this.#shown, this.#staged] = [this.#staged, this.#shown];
    this.#shownMs = nowMs;
    this.bornMs = Math.min(this.bornMs, nowMs);
  }

  /** @param {CanvasRenderingContext2D} pen @param {[number, number, number, number]} box @param {number} nowMs */
  draw(pen, box, nowMs) {
    const share = this.#share(nowMs);
    if (share < 1 && this.bornMs < this.#shownMs) {
      pen.drawImage(this.#old, ...box);
    }
    if (this.bornMs <= nowMs) {
      pen.globalAlpha = share;
      pen.drawImage(this.#shown, ...box);
      pen.globalAlpha = 1;
    }
  }

  /** @param {number} nowMs */
  #share(nowMs) {
    return Math.min((nowMs - this.#shownMs) / FADE_MS, 1);
  }
}
