// Doors, lights, landmarks and regions: their markers, and as many names as have room.
/** @import { Api } from "./api.js" */
/** @import { Address } from "./address.js" */
/** @import { Door, Fixture, Landmark, Point, Scene } from "./answers.js" */
/** @import { Camera } from "./stage.js" */
import { drawDot } from "./crowd.js";
import { percent, whole } from "./dom.js";

const PAGE = 1000;
const SLOT_PX = 12;
const MOST_NAMES = 60;
const INK = "#080a0e";
const FONT = "Inter, system-ui, sans-serif";

/** @typedef {Point & {text: string}} Label */

/**
 * Keeps a paged list fresh. The longer it is, the longer the rest.
 * @template Row
 * @param {Api} api @param {AbortSignal} signal
 * @param {(last: Row | undefined) => Promise<Row[]>} fetchPage @param {(rows: Row[]) => void} take
 */
function pollList(api, signal, fetchPage, take) {
  api.poll(signal, async () => {
    /** @type {Row[]} */
    const rows = [];
    for (let count = PAGE; count === PAGE;) {
      const page = await fetchPage(rows.at(-1));
      rows.push(...page);
      count = page.length;
    }
    take(rows);
    return 1500 + 5 * rows.length;
  });
}

/** @param {Landmark} landmark */
function describe({ name, kind, xp, found, completion, first }) {
  return [
    name,
    [kind, xp > 0 && `${whole(xp)} XP`].filter(Boolean).join(" · "),
    found !== undefined && (found ? "Found" : "Not found yet"),
    completion !== undefined && `${percent(completion)} explored`,
    first !== null && `First found by ${first}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export class Marks {
  /** @type {Landmark[]} Of all floors. */
  landmarks = [];
  /** @type {Fixture[]} */
  lights = [];
  /** @type {Door[]} */
  doors = [];
  /** What the last drawing has, for the pointer. @type {Label[]} */
  labels = [];
  isStale = true;
  /** Settles once the landmarks have first come. @type {Promise<unknown>} */
  whenListed = Promise.resolve();
  #address;
  #cellSize;

  /**
   * @param {Api} api @param {Address} address @param {Scene} scene
   * @param {{scene: string, floor: number, instance: string}} site @param {AbortSignal} signal
   */
  constructor(api, address, scene, site, signal) {
    this.#address = address;
    this.#cellSize = scene.cell_size;
    /** @type {(name: string, isNeeded: boolean, start: (signal: AbortSignal) => void) => void} */
    const whileShown = (name, isNeeded, start) =>
      address.watch(
        () => address.shows(name),
        (run) => isNeeded && address.shows(name) && start(run),
        signal,
      );
    whileShown("doors", scene.doors > 0, (run) =>
      pollList(
        api,
        run,
        (/** @type {Door | undefined} */ last) =>
          api.call("doors", { ...site, after: last?.id }, run),
        (doors) => Object.assign(this, { isStale: true, doors }),
      ),
    );
    whileShown("lights", true, (run) =>
      pollList(
        api,
        run,
        (/** @type {Fixture | undefined} */ last) =>
          api.call("fixtures", { ...site, after: last?.sequence }, run),
        (rows) =>
          Object.assign(this, {
            isStale: true,
            lights: rows.filter(({ kind }) => kind === "light"),
          }),
      ),
    );
  }

  /**
   * Keeps the landmarks as a character has found them, or as they are for nobody.
   * @param {Api} api @param {{scene: string, instance: string, character?: string}} query @param {AbortSignal} signal
   */
  followLandmarks(api, query, signal) {
    /** @param {Landmark | undefined} last */
    const fetchPage = (last) => api.call("landmarks", { ...query, after: last?.id }, signal);
    this.whenListed = new Promise((resolve) => {
      signal.addEventListener("abort", resolve);
      pollList(api, signal, fetchPage, (landmarks) =>
        resolve(Object.assign(this, { isStale: true, landmarks })),
      );
    });
  }

  /** @param {Camera} camera */
  draw(camera) {
    const pen = camera.begin("marks");
    const { show, floor } = this.#address.view;
    /** One marker to a slot, so that the work follows the screen. @type {Set<number>} */
    const taken = new Set();
    /** @type {<Row extends Point>(name: string, rows: Row[], draw: (row: Row, left: number, top: number) => string) => void} */
    const drawEach = (name, rows, draw) => {
      taken.clear();
      for (const row of show.includes(name) ? rows : []) {
        const [left, top] = [camera.left(row.x), camera.top(row.z)];
        const slot = Math.floor(left / SLOT_PX) * 4096 + Math.floor(top / SLOT_PX);
        if (
          left >= 0 &&
          top >= 0 &&
          left < camera.width &&
          top < camera.height &&
          !taken.has(slot)
        ) {
          taken.add(slot);
          this.labels.push({ x: row.x, z: row.z, text: draw(row, left, top) });
        }
      }
    };
    const here = this.landmarks.filter((landmark) => landmark.floor === floor);
    const isClose = camera.scale * this.#cellSize > 3;
    const names = new Names(pen);
    this.isStale = false;
    this.labels = [];
    drawEach(
      "lights",
      this.lights.filter((light) => !light.carrier),
      (light, left, top) => {
        drawDot(pen, left, top, isClose ? 7 : 4, `${light.colour}40`);
        drawDot(pen, left, top, isClose ? 3 : 1.75, light.colour);
        return `${light.id}\nA light, reaching ${light.range} m`;
      },
    );
    drawEach("doors", this.doors, (door, left, top) => {
      drawDoor(pen, left, top, isClose ? 4.5 : 2.5, door.open);
      return `${door.id}\nA door, ${door.open ? "open" : "shut"}`;
    });
    drawEach(
      "landmarks",
      here.filter((landmark) => !landmark.is_region),
      (landmark, left, top) => {
        const colour = landmark.found === false ? "#8f9aac" : "#ffd98f";
        drawDiamond(pen, left, top, colour, landmark.found !== false);
        names.write(
          landmark.name,
          left,
          top + 17,
          `500 12px ${FONT}`,
          landmark.found === false ? colour : "#f4f1ea",
        );
        return describe(landmark);
      },
    );
    pen.letterSpacing = "1.5px";
    drawEach(
      "regions",
      here.filter((landmark) => landmark.is_region),
      (region, left, top) => {
        const text =
          region.name.toUpperCase() + (region.found ? `  ${percent(region.completion ?? 0)}` : "");
        names.write(
          text,
          left,
          top - 16,
          `600 11px ${FONT}`,
          region.found === false ? "#727d90" : "#d5e2f5",
        );
        return describe(region);
      },
    );
    pen.letterSpacing = "0px";
  }
}

/** Writes each name unless it would run into an earlier one. */
class Names {
  /** @type {{left: number, top: number, width: number}[]} */
  #written = [];
  #pen;

  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.#pen = Object.assign(pen, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
  }

  /** @param {string} name @param {number} left @param {number} top @param {string} font @param {string} colour */
  write(name, left, top, font, colour) {
    if (this.#written.length === MOST_NAMES) {
      return;
    }
    const pen = Object.assign(this.#pen, {
      font,
      fillStyle: colour,
      strokeStyle: `${INK}c0`,
      lineWidth: 3,
    });
    const letters = [...name];
    const text = letters.length > 40 ? `${letters.slice(0, 39).join("")}…` : name;
    const width = pen.measureText(text).width + 8;
    if (
      this.#written.every(
        (old) => Math.abs(old.top - top) > 15 || 2 * Math.abs(old.left - left) > old.width + width,
      )
    ) {
      this.#written.push({ left, top, width });
      pen.strokeText(text, left, top);
      pen.fillText(text, left, top);
    }
  }
}

/** @param {CanvasRenderingContext2D} pen @param {number} left @param {number} top @param {number} half @param {boolean} isOpen */
function drawDoor(pen, left, top, half, isOpen) {
  pen.beginPath();
  pen.roundRect(left - half, top - half, 2 * half, 2 * half, 1.5);
  outline(pen, isOpen ? "#6fd0a0" : "#f2857a", !isOpen);
}

/** @param {CanvasRenderingContext2D} pen @param {number} left @param {number} top @param {string} colour @param {boolean} isFull */
function drawDiamond(pen, left, top, colour, isFull) {
  pen.beginPath();
  pen.moveTo(left, top - 5.5);
  pen.lineTo(left + 4.5, top);
  pen.lineTo(left, top + 5.5);
  pen.lineTo(left - 4.5, top);
  pen.closePath();
  outline(pen, colour, isFull);
}

/** Full or hollow, so that colour is never the only sign. @param {CanvasRenderingContext2D} pen @param {string} colour @param {boolean} isFull */
function outline(pen, colour, isFull) {
  Object.assign(pen, { strokeStyle: INK, lineWidth: 4, fillStyle: isFull ? colour : INK }).stroke();
  pen.fill();
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 }).stroke();
}
