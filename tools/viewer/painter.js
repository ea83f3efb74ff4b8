// Paints a tile: the base, its three states, the weather, and whichever overlays are on.
/** @import { Palette } from "./answers.js" */
/** @import { Base } from "./base.js" */
/** @import { Block } from "./blocks.js" */
import { traceWalls } from "./base.js";
import { STRIDE } from "./blocks.js";
import {
  bytesOf,
  effectColour,
  HEAT_COLOURS,
  ramp,
  REMAINING_COLOUR,
  WALL_COLOUR,
} from "./colour.js";
import { PIXELS, Sampler, TILE } from "./sampler.js";

const HEAT = ramp(HEAT_COLOURS);
const WALL = bytesOf(WALL_COLOUR);
const REMAINING = bytesOf(REMAINING_COLOUR);
/** The share of its colour that unlit ground keeps, so that a map of the night can still be read. */
const UNLIT = 0.5;

const NO_GLOW = new Uint8Array(3 * STRIDE * STRIDE);

export class Painter {
  sampler = new Sampler();
  /** The greatest count of the heat map. */
  mostHeat = 1;
  #image = new ImageData(TILE, TILE);
  #out = this.#image.data;
  #known = new Uint8Array(PIXELS);
  #seen = new Uint8Array(PIXELS);
  #values = new Uint8Array(PIXELS);
  #alpha = new Uint8Array(PIXELS);
  #lit = new Uint8Array(PIXELS);
  #warm;
  #cold;
  #dark;

  /** @param {Palette} palette */
  constructor(palette) {
    this.#warm = ramp(palette.visible);
    this.#cold = ramp(palette.explored);
    this.#dark = bytesOf(palette.unexplored);
  }

  /**
   * The sampler must be aimed at the tile. The picture is good until the next call.
   * @param {Block["planes"]} planes @param {Base} base @param {number} samplePx @param {string[]} show
   */
  paint(planes, base, samplePx, show) {
    /** @type {(name: string, draw: (plane: Uint8Array) => void) => void} */
    const withPlane = (name, draw) => {
      const plane = planes.get(name);
      return plane && draw(plane);
    };
    const [fog, visible] = [planes.get("fog"), planes.get("visible")];
    if (fog) {
      this.#paintStates(base, fog, visible);
    } else {
      this.#paintPlain(base);
    }
    withPlane("light", (plane) => this.#paintLight(plane));
    withPlane("haze", (plane) => this.#paintHaze(plane, planes.get("glow")));
    withPlane("counts", (plane) => this.#paintHeat(plane, base));
    if (fog && show.includes("remaining")) {
      this.#paintRemaining(planes.get("explorable"));
    }
    for (const name of show.filter((name) => name.startsWith("layer:"))) {
      withPlane(name, (plane) => this.#paintEffect(plane, bytesOf(effectColour(name.slice(6)))));
    }
    if (show.includes("walls")) {
      withPlane("walls", (walls) =>
        traceWalls(walls, this.sampler, samplePx, (pixel, isEdge) =>
          this.#tint(pixel, WALL, isEdge ? 0.8 : 0.14),
        ),
      );
    }
    return this.#image;
  }

  /** @param {number} pixel @param {ArrayLike<number>} colours @param {number} share */
  #tint(pixel, colours, share, first = 0) {
    const out = this.#out;
    for (let k = 0, i = 4 * pixel; k < 3; k++, i++) {
      out[i] += (colours[first + k] - out[i]) * share;
    }
  }

  /** @param {Base} base */
  #paintPlain(base) {
    this.#out.set(base);
    for (let i = 3; i < 4 * PIXELS; i += 4) {
      this.#out[i] = 255;
    }
    this.#seen.fill(255);
  }

  /** @param {Base} base @param {Uint8Array} fog @param {Uint8Array | undefined} visible */
  #paintStates(base, fog, visible) {
    const [out, warm, cold, dark, known] = [
      this.#out,
      this.#warm,
      this.#cold,
      this.#dark,
      this.#known,
    ];
    const seen = visible ? this.sampler.spread(visible, this.#seen) : this.#seen.fill(0);
    this.sampler.spread(fog, known);
    for (let pixel = 0; pixel < PIXELS; pixel++) {
      const clear = (known[pixel] = 255 - known[pixel]) / 255;
      const warmth = seen[pixel] / 255;
      const shade = 3 * base[4 * pixel + 3];
      for (let k = 0; k < 3; k++) {
        const colour = cold[shade + k] + (warm[shade + k] - cold[shade + k]) * warmth;
        out[4 * pixel + k] = dark[k] + (colour - dark[k]) * clear;
      }
      out[4 * pixel + 3] = 255;
      seen[pixel] *= clear;
    }
  }

  /** Weather shows only where it is seen now. @param {Uint8Array} light */
  #paintLight(light) {
    const [out, seen] = [this.#out, this.#seen];
    for (let k = 0; k < 3; k++) {
      const values = this.sampler.spread(light, this.#values, k);
      for (let pixel = 0; pixel < PIXELS; pixel++) {
        out[4 * pixel + k] *= 1 - ((1 - UNLIT) * (255 - values[pixel]) * seen[pixel]) / 65025;
      }
    }
  }

  /** Glow is light caught in the air, so it shows only as far as there is fog or smoke.
   * @param {Uint8Array} haze @param {Uint8Array | undefined} glow */
  #paintHaze(haze, glow) {
    const [out, seen, lit] = [this.#out, this.#seen, this.#lit];
    const alpha = this.sampler.spread(haze, this.#alpha, 3);
    if (!alpha.some((value) => value > 0)) {
      return;
    }
    for (let k = 0; k < 3; k++) {
      const values = this.sampler.spread(haze, this.#values, k);
      this.sampler.spread(glow ?? NO_GLOW, lit, k);
      for (let pixel = 0, i = k; pixel < PIXELS; pixel++, i += 4) {
        const colour = 0.5 * values[pixel] + 0.45 * lit[pixel];
        out[i] += ((colour - out[i]) * 0.85 * alpha[pixel] * seen[pixel]) / 65025;
      }
    }
  }

  /** Ground that nobody has explored goes grey. @param {Uint8Array} counts @param {Base} base */
  #paintHeat(counts, base) {
    const view = new DataView(counts.buffer);
    const [levels, visited] = [
      new Uint8Array(counts.length / 4),
      new Uint8Array(counts.length / 4),
    ];
    const perLog = 255 / Math.log(Math.max(this.mostHeat, 2));
    for (let i = 0; i < levels.length; i++) {
      const count = view.getUint32(4 * i, true);
      levels[i] = count && Math.min(Math.log(count) * perLog, 255);
      visited[i] = count && 255;
    }
    const values = this.sampler.spread(levels, this.#values);
    const alpha = this.sampler.spread(visited, this.#alpha);
    for (let pixel = 0, i = 0; pixel < PIXELS; pixel++, i += 4) {
      this.#out[i] = this.#out[i + 1] = this.#out[i + 2] = 0.4 * base[i + 3];
      this.#tint(pixel, HEAT, (0.85 * alpha[pixel]) / 255, 3 * values[pixel]);
    }
  }

  /** Hatched, so that it reads over any palette. @param {Uint8Array | undefined} explorable */
  #paintRemaining(explorable) {
    const open = explorable
      ? this.sampler.spread(explorable, this.#values)
      : this.#values.fill(255);
    for (let pixel = 0; pixel < PIXELS; pixel++) {
      if (this.#known[pixel] < 128) {
        const isStripe = (pixel + Math.floor(pixel / TILE)) % 8 === 0;
        this.#tint(pixel, REMAINING, ((isStripe ? 0.5 : 0.18) * open[pixel]) / 255);
      }
    }
  }

  /** @param {Uint8Array} layer @param {number[]} colour */
  #paintEffect(layer, colour) {
    const values = this.sampler.spread(layer, this.#values);
    for (let pixel = 0; pixel < PIXELS; pixel++) {
      if (values[pixel] > 0) {
        this.#tint(pixel, colour, 0.85 * Math.sqrt(values[pixel] / 255));
      }
    }
  }
}
