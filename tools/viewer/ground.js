// The ground's canvas: tiles at the zoom's own level, each fading from its last picture to its next.
/** @import { Api } from "./api.js" */
/** @import { Scene } from "./answers.js" */
/** @import { Block, Eye, Feed } from "./blocks.js" */
/** @import { Camera } from "./stage.js" */
import { baseFromCells, baseFromImage } from "./base.js";
import { BLOCK, Blocks, decode } from "./blocks.js";
import { byId } from "./dom.js";
import { Painter } from "./painter.js";
import { fingerprint, TILE } from "./sampler.js";
import { FADE_MS, Tile } from "./tile.js";

/** A share of the frame, so that a slow machine does not also fill the screen slowly. */
const PAINT_SHARE = 0.3;
const MOST_PAINT_MS = 40;
const LEAST_TILE_PX = 215;
const LEAST_SPAN = 4;
const SPARE_TILES = 48;
const IMAGES_IN_FLIGHT = 4;
const GRID_FROM_PX = 14;

/** @typedef {{tile: Tile, block: Block, planes: Block["planes"], version: unknown}} Job */

export class Ground {
  /** Metres for each of the terrain's levels. */
  levelSize = 0;
  /** Least recently used first. @type {Map<string, Tile>} */
  #tiles = new Map();
  /** On screen, from the middle out. @type {{tile: Tile, block: Block}[]} */
  #wanted = [];
  /** @type {string[]} */
  #show = [];
  /** What this round has yet to paint, and has painted. @type {Job[]} */
  #jobs = [];
  /** @type {Tile[]} */
  #staged = [];
  #roundMs = 0;
  #workedMs = 0;
  #style = 0;
  #dirtyUntilMs = 0;
  #wasDirty = true;
  #imagesInFlight = 0;
  #api;
  #scene;
  #floor;
  #signal;
  #blocks;
  #painter;

  /** @param {Api} api @param {Scene} scene @param {number} floor @param {AbortSignal} signal */
  constructor(api, scene, floor, signal) {
    this.#api = api;
    this.#scene = scene;
    this.#floor = floor;
    this.#signal = signal;
    this.#blocks = new Blocks(api, scene, signal);
    this.#painter = new Painter(scene.palette);
  }

  /** @param {Feed[]} feeds @param {string[]} show @param {number} mostHeat */
  restyle(feeds, show, mostHeat) {
    this.#blocks.setFeeds(feeds);
    this.#show = show;
    this.#painter.mostHeat = mostHeat;
    this.#style++;
    this.#jobs = [];
  }

  /** @param {Camera} camera @param {boolean} hasMoved @param {Eye | null} eye @param {number} nowMs */
  frame(camera, hasMoved, eye, nowMs) {
    if (hasMoved || this.#wanted.length === 0) {
      this.#choose(camera);
    }
    this.#blocks.tend(new Set(this.#wanted.map(({ block }) => block)), eye, nowMs);
    this.#work(nowMs);
    const isDirty = nowMs < this.#dirtyUntilMs;
    if (hasMoved || isDirty || this.#wasDirty) {
      this.#draw(camera, nowMs);
    }
    this.#wasDirty = isDirty;
    const isBusy = String(this.#wanted.some(({ tile }) => tile.source.style !== this.#style));
    if (byId("map").ariaBusy !== isBusy) {
      byId("map").ariaBusy = isBusy;
    }
  }

  /** @param {Camera} camera */
  #choose(camera) {
    const cells = camera.cells(this.#scene) ?? { x: 0, z: 0, width: 0, depth: 0 };
    const cellPx = camera.scale * this.#scene.cell_size;
    // A very large window gets coarser tiles, not ever more of them.
    const leastPx = Math.max(LEAST_TILE_PX, Math.sqrt((camera.width * camera.height) / 40));
    const span = Math.max(2 ** Math.ceil(Math.log2(leastPx / cellPx)), LEAST_SPAN);
    this.#wanted = [];
    for (let z = cells.z - (cells.z % span); z < cells.z + cells.depth; z += span) {
      for (let x = cells.x - (cells.x % span); x < cells.x + cells.width; x += span) {
        const key = [x, z, span].join();
        const tile = this.#tiles.get(key) ?? new Tile(x, z, span);
        this.#tiles.delete(key);
        this.#tiles.set(key, tile);
        this.#wanted.push({ tile, block: this.#blocks.at(x, z, Math.max(span / BLOCK, 1)) });
      }
    }
    /** @param {Tile} tile */
    const offCentre = ({ x, z }) =>
      Math.hypot(2 * (x - cells.x) + span - cells.width, 2 * (z - cells.z) + span - cells.depth);
    this.#wanted.sort((a, b) => offCentre(a.tile) - offCentre(b.tile));
    for (const key of [...this.#tiles.keys()].slice(0, -SPARE_TILES - this.#wanted.length)) {
      this.#tiles.delete(key);
    }
  }

  /** Asks for its part of the overhead image, if need be. @param {Tile} tile */
  #hasBase(tile) {
    const isWaiting = this.#scene.has_image && tile.image === undefined;
    if (isWaiting && !tile.isFetching && this.#imagesInFlight < IMAGES_IN_FLIGHT) {
      void this.#fetchImage(tile);
    }
    return !isWaiting;
  }

  /** @param {Tile} tile */
  async #fetchImage(tile) {
    const { scene, cells_x, cells_z } = this.#scene;
    const [width, depth] = [
      Math.min(tile.span, cells_x - tile.x),
      Math.min(tile.span, cells_z - tile.z),
    ];
    const [columns, rows] = [width, depth].map((cells) => Math.ceil((cells * TILE) / tile.span));
    const query = { scene, floor: this.#floor, x: tile.x, z: tile.z, width, depth, columns, rows };
    tile.isFetching = true;
    this.#imagesInFlight++;
    try {
      const { rgb } = await this.#api.call("image", query, this.#signal);
      tile.image = rgb === null ? null : baseFromImage(decode(rgb), columns, rows);
    } catch (error) {
      setTimeout(() => (tile.isFetching = false), this.#api.report(error, this.#signal));
    }
    this.#imagesInFlight--;
  }

  /**
   * Paints for a part of the frame. Empty tiles are shown one by one. Others are painted in rounds,
   * from the cells as they were at its start, and shown together, or their borders would show.
   * @param {number} nowMs
   */
  #work(nowMs) {
    const endMs =
      performance.now() + Math.min(PAINT_SHARE * (nowMs - this.#workedMs), MOST_PAINT_MS);
    this.#workedMs = nowMs;
    const stale = this.#wanted.filter(
      ({ tile, block }) =>
        this.#hasBase(tile) &&
        this.#blocks.isComplete(block) &&
        (tile.source.style !== this.#style || tile.source.version !== block.version),
    );
    /** @param {{tile: Tile, block: Block}} wanted @returns {Job} */
    const plan = ({ tile, block }) => ({
      tile,
      block,
      planes: new Map(block.planes),
      version: block.version,
    });
    for (const wanted of stale.filter(({ tile }) => tile.bornMs > nowMs)) {
      if (performance.now() < endMs && this.#paint(plan(wanted))) {
        this.#reveal([wanted.tile], nowMs);
      }
    }
    if (this.#jobs.length === 0 && stale.length > 0 && nowMs - this.#roundMs > FADE_MS / 2) {
      this.#jobs = stale.filter(({ tile }) => tile.bornMs < nowMs).map(plan);
      this.#roundMs = nowMs;
    }
    for (let job; performance.now() < endMs && (job = this.#jobs.pop());) {
      if (this.#paint(job) && !this.#staged.includes(job.tile)) {
        this.#staged.push(job.tile);
      }
    }
    if (this.#jobs.length === 0) {
      this.#reveal(this.#staged.splice(0), nowMs);
    }
  }

  /** @param {Tile[]} tiles @param {number} nowMs */
  #reveal(tiles, nowMs) {
    for (const tile of tiles) {
      tile.show(nowMs);
      this.#dirtyUntilMs = nowMs + FADE_MS;
    }
  }

  /** Stages a picture, unless its part of the block is as it was. @param {Job} job */
  #paint({ tile, block: { x, z, step }, planes, version }) {
    const window = {
      column: (tile.x - x) / step,
      row: (tile.z - z) / step,
      count: tile.span / step,
    };
    const old = tile.source;
    tile.source = { style: this.#style, version, print: fingerprint(planes.values(), window) };
    if (old.style === this.#style && old.print === tile.source.print) {
      return false;
    }
    const [sampler, walls, samplePx] = [
      this.#painter.sampler,
      planes.get("walls"),
      TILE / window.count,
    ];
    sampler.aim(window, step === 1 ? walls : undefined);
    let base = tile.image ?? (tile.drawn?.walls === walls ? tile.drawn?.base : undefined);
    if (base === undefined) {
      base = baseFromCells(
        planes,
        sampler,
        samplePx,
        this.levelSize / (step * this.#scene.cell_size),
      );
      tile.drawn = { base, walls };
    }
    tile.stage(this.#painter.paint(planes, base, samplePx, this.#show));
    return true;
  }

  /** @param {Camera} camera @param {number} nowMs */
  #draw(camera, nowMs) {
    const pen = camera.begin("ground");
    const { min_x, min_z, cell_size, cells_x, cells_z } = this.#scene;
    // Tiles meet on whole device pixels, or their seams would show.
    const snap = (/** @type {number} */ px) => Math.round(px * devicePixelRatio) / devicePixelRatio;
    /** @type {(x: number, z: number, width: number, depth: number) => [number, number, number, number]} */
    const box = (x, z, width, depth) => {
      const [left, right] = [x, x + width].map((i) => snap(camera.left(min_x + i * cell_size)));
      const [bottom, top] = [z, z + depth].map((j) => snap(camera.top(min_z + j * cell_size)));
      return [left, top, right - left, bottom - top];
    };
    const wanted = this.#wanted.map(({ tile }) => tile);
    const hasGaps = wanted.some((tile) => tile.bornMs > nowMs - FADE_MS);
    const standIns = hasGaps
      ? [...this.#tiles.values()].filter(
          (tile) => tile.source.style === this.#style && tile.span !== wanted[0].span,
        )
      : [];
    pen.save();
    pen.beginPath();
    pen.rect(...box(0, 0, cells_x, cells_z));
    pen.clip();
    for (const tile of [...standIns.sort((a, b) => b.span - a.span), ...wanted]) {
      tile.draw(pen, box(tile.x, tile.z, tile.span, tile.span), nowMs);
    }
    pen.restore();
    const cells = camera.cells(this.#scene);
    if (cells && camera.scale * cell_size >= GRID_FROM_PX) {
      pen.fillStyle = `rgb(128 140 160 / ${Math.min((camera.scale * cell_size - GRID_FROM_PX) / 150, 0.14)})`;
      const [left, top, width, height] = box(cells.x, cells.z, cells.width, cells.depth);
      for (let i = 0; i < cells.width; i++) {
        pen.fillRect(snap(left + (i * width) / cells.width), top, 1, height);
      }
      for (let j = 0; j < cells.depth; j++) {
        pen.fillRect(left, snap(top + (j * height) / cells.depth), width, 1);
      }
    }
    pen.strokeStyle = "#2c3442";
    pen.strokeRect(...box(0, 0, cells_x, cells_z));
  }
}
