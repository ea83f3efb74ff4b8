// The visible cells of one floor, kept as the daemon sends them: runs along rows.
import { FogError } from "./errors.js";
import type { Visible } from "./generated/fog_pb.js";
import type { Rect } from "./plane.js";
import { FLOORS } from "./values.js";

const MOST_RUNS = 1 << 22;
const SIDE_CELLS = 65_536;

export function malformed(cause: string): FogError {
  return new FogError("protocol", `the daemon sent a malformed view: ${cause}`);
}

export class Cells {
  static readonly NONE = new Cells(0n, 0, 0, new Uint32Array());

  readonly count: number = 0;
  readonly bounds?: Rect;
  /** For each run, how many cells come before it. A cell's rank is its place among those visible. */
  readonly #ranks: Uint32Array;

  constructor(
    readonly instance: bigint,
    readonly floor: number,
    readonly cellsX: number,
    readonly runs: Uint32Array,
  ) {
    let [x, endX] = [cellsX, 0];
    this.#ranks = new Uint32Array(runs.length / 2);
    for (let at = 0; at < runs.length; at += 2) {
      this.#ranks[at / 2] = this.count;
      this.count += runs[at + 1]!;
      x = Math.min(x, runs[at]! % cellsX);
      endX = Math.max(endX, (runs[at]! % cellsX) + runs[at + 1]!);
    }
    if (runs.length > 0) {
      const [z, lastZ] = [Math.floor(runs[0]! / cellsX), Math.floor(runs.at(-2)! / cellsX)];
      this.bounds = { x, z, width: endX - x, depth: lastZ + 1 - z };
    }
  }

  equals(other: Cells): boolean {
    return (
      isSameFloor(this, other) &&
      this.runs.length === other.runs.length &&
      this.runs.every((value, at) => value === other.runs[at])
    );
  }

  has(x: number, z: number): boolean {
    return this.rankOf(x, z) >= 0;
  }

  /** -1 for a cell that is not visible. */
  rankOf(x: number, z: number): number {
    const index = x + z * this.cellsX;
    const isCell = Number.isInteger(x) && Number.isInteger(z) && x >= 0 && x < this.cellsX;
    const at = this.#seek(index);
    const offset = index - (this.runs[at] ?? Infinity);
    return isCell && offset >= 0 ? this.#ranks[at / 2]! + offset : -1;
  }

  indices(): Uint32Array {
    const indices = new Uint32Array(this.count);
    for (let at = 0, filled = 0; at < this.runs.length; at += 2) {
      for (let i = 0; i < this.runs[at + 1]!; i++) {
        indices[filled++] = this.runs[at]! + i;
      }
    }
    return indices;
  }

  /** Visits the visible stretches of a rectangle that is on the grid, by their place in its bytes. */
  forEachIn(
    { x, z, width, depth }: Rect,
    stride: number,
    visit: (start: number, end: number, rank: number) => void,
  ): void {
    const { runs } = this;
    for (let row = 0; row < depth; row++) {
      const first = x + (z + row) * this.cellsX;
      for (let at = this.#seek(first); at < runs.length && runs[at]! < first + width; at += 2) {
        const start = Math.max(runs[at]! - first, 0);
        const end = Math.min(runs[at]! + runs[at + 1]! - first, width);
        const rank = this.#ranks[at / 2]! + first + start - runs[at]!;
        visit(row * stride + start, row * stride + end, rank);
      }
    }
  }

  /** Visits the stretches that are also in another set on the same floor. */
  forEachShared(other: Cells, visit: (rank: number, otherRank: number, count: number) => void) {
    for (let a = 0, b = 0; a < this.runs.length && b < other.runs.length;) {
      const [firstA, firstB] = [this.runs[a]!, other.runs[b]!];
      const [endA, endB] = [firstA + this.runs[a + 1]!, firstB + other.runs[b + 1]!];
      const [first, end] = [Math.max(firstA, firstB), Math.min(endA, endB)];
      if (first < end) {
        const rank = this.#ranks[a / 2]! + first - firstA;
        visit(rank, other.#ranks[b / 2]! + first - firstB, end - first);
      }
      a += endA === end ? 2 : 0;
      b += endB === end ? 2 : 0;
    }
  }

  /** Where the first run that ends past `index` is. */
  #seek(index: number): number {
    let [low, high] = [0, this.runs.length / 2];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.runs[2 * middle]! + this.runs[2 * middle + 1]! <= index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return 2 * low;
  }
}

type Floor = Pick<Visible, "instance" | "floor" | "cellsX">;

export function isSameFloor(a: Floor, b: Floor): boolean {
  return a.instance === b.instance && a.floor === b.floor && a.cellsX === b.cellsX;
}

/** Gathers one set from its parts. Runs that touch are merged, so equal sets have equal runs. */
export class CellsDraft {
  readonly #runs: number[] = [];
  #floor?: Floor;
  #end = 0;

  add({ instance, floor, cellsX, runs }: Visible): void {
    this.#floor ??= { instance, floor, cellsX };
    if (!isSameFloor(this.#floor, { instance, floor, cellsX })) {
      throw malformed("its parts are of different floors");
    }
    if (floor >= FLOORS) {
      throw malformed(`floor ${floor} is past the highest that a scene can have`);
    }
    if (cellsX > SIDE_CELLS || runs.length % 2 !== 0) {
      throw malformed(`${runs.length} numbers are not runs on a grid ${cellsX} cells wide`);
    }
    for (let at = 0; at < runs.length; at += 2) {
      this.#addRun(runs[at]!, runs[at + 1]!, cellsX);
    }
  }

  /** Undefined if it was given no part. */
  finish(): Cells | undefined {
    const at = this.#floor;
    return at && new Cells(at.instance, at.floor, at.cellsX, Uint32Array.from(this.#runs));
  }

  #addRun(first: number, count: number, cellsX: number): void {
    const isOnGrid = first < cellsX * SIDE_CELLS && (first % cellsX) + count <= cellsX;
    if (count === 0 || first < this.#end || !isOnGrid) {
      throw malformed(`a run of ${count} from ${first} is empty, out of order or off its row`);
    }
    if (first === this.#end && first % cellsX !== 0) {
      this.#runs[this.#runs.length - 1]! += count;
    } else if (this.#runs.push(first, count) > 2 * MOST_RUNS) {
      throw new FogError(
        "over_limit",
        `the view is past the limit of ${MOST_RUNS} runs of cells; watch it withoutCells`,
      );
    }
    this.#end = first + count;
  }
}
