// Fog held as sparse tiles: a missing tile is all fog, and a wholly explored one is a bit.

/** A rectangle of cells. */
export interface Rect {
  x: number;
  z: number;
  width: number;
  depth: number;
}

/** Tiles that are known to lie on the grid, with 256 cells for each of `tiles`. */
export interface Patch {
  tiles: readonly number[];
  cells: Uint8Array;
  clearRuns: readonly (readonly [first: number, count: number])[];
}

export const UNEXPLORED = 255;
const SIDE = 16;
export const TILE_CELLS = SIDE * SIDE;

export function countTiles(cells: number): number {
  return Math.ceil(cells / SIDE);
}

/** Room for a byte for each cell of a rectangle, row by row. */
export interface Texture {
  rect: Rect;
  into: Uint8Array;
  stride: number;
}

export function unite(a: Rect | undefined, b: Rect): Rect {
  a ??= b;
  const x = Math.min(a.x, b.x);
  const z = Math.min(a.z, b.z);
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, z, width, depth: Math.max(a.z + a.depth, b.z + b.depth) - z };
}

export class Plane {
  /** The sum of 255 − fog. */
  coverage = 0;
  readonly #tilesX: number;
  readonly #tiles = new Map<number, Uint8Array>();
  #clearBits?: Uint8Array;

  constructor(
    readonly cellsX: number,
    readonly cellsZ: number,
  ) {
    this.#tilesX = countTiles(cellsX);
  }

  /** Lowers each cell to the patch's value. Returns a rectangle around the tiles that changed. */
  lower({ tiles, cells, clearRuns }: Patch): Rect | undefined {
    let changed: Rect | undefined;
    const note = (tile: number, gain: number) => {
      if (gain > 0) {
        this.coverage += gain;
        changed = unite(changed, this.#rectOf(tile));
      }
    };
    tiles.forEach((tile, i) => note(tile, this.#lowerTile(tile, cells.subarray(i * TILE_CELLS))));
    for (const [first, count] of clearRuns) {
      for (let tile = first; tile < first + count; tile++) {
        note(tile, this.#clearTile(tile));
      }
    }
    return changed;
  }

  /** Lowers each cell to that of another plane of the same size. */
  absorb(other: Plane): void {
    other.#clearBits?.forEach((bits, i) => {
      for (let tile = 8 * i; bits !== 0; bits >>= 1, tile++) {
        this.coverage += bits & 1 ? this.#clearTile(tile) : 0;
      }
    });
    other.#tiles.forEach((cells, tile) => (this.coverage += this.#lowerTile(tile, cells)));
  }

  cell(x: number, z: number): number {
    const tile = this.#tileAt(x, z);
    return this.#isClear(tile)
      ? 0
      : (this.#tiles.get(tile)?.[(z % SIDE) * SIDE + (x % SIDE)] ?? UNEXPLORED);
  }

  copy(rect: Rect, out: Uint8Array, stride: number): void {
    const endX = rect.x + rect.width;
    for (let row = 0; row < rect.depth; row++) {
      const z = rect.z + row;
      for (let x = rect.x, count; x < endX; x += count) {
        count = Math.min(SIDE - (x % SIDE), endX - x);
        const tile = this.#tileAt(x, z);
        const cells = this.#tiles.get(tile);
        const to = row * stride + x - rect.x;
        if (cells === undefined) {
          out.fill(this.#isClear(tile) ? 0 : UNEXPLORED, to, to + count);
        } else {
          const from = (z % SIDE) * SIDE + (x % SIDE);
          out.set(cells.subarray(from, from + count), to);
        }
      }
    }
  }

  #tileAt(x: number, z: number): number {
    return Math.floor(z / SIDE) * this.#tilesX + Math.floor(x / SIDE);
  }

  #rectOf(tile: number): Rect {
    const x = (tile % this.#tilesX) * SIDE;
    const z = Math.floor(tile / this.#tilesX) * SIDE;
    return { x, z, width: Math.min(SIDE, this.cellsX - x), depth: Math.min(SIDE, this.cellsZ - z) };
  }

  #isClear(tile: number): boolean {
    return ((this.#clearBits?.[tile >> 3] ?? 0) & (1 << (tile & 7))) !== 0;
  }

  /** Returns the coverage gained, which leaves out the cells past the grid's edge. */
  #lowerTile(tile: number, values: Uint8Array): number {
    if (this.#isClear(tile)) {
      return 0;
    }
    const cells = this.#tiles.get(tile) ?? new Uint8Array(TILE_CELLS).fill(UNEXPLORED);
    this.#tiles.set(tile, cells);
    const { width, depth } = this.#rectOf(tile);
    let gain = 0;
    for (let row = 0; row < depth * SIDE; row += SIDE) {
      for (let at = row; at < row + width; at++) {
        const value = Math.min(cells[at]!, values[at]!);
        gain += cells[at]! - value;
        cells[at] = value;
      }
    }
    return gain;
  }

  #clearTile(tile: number): number {
    if (this.#isClear(tile)) {
      return 0;
    }
    const { width, depth } = this.#rectOf(tile);
    const gain = this.#tiles.has(tile)
      ? this.#lowerTile(tile, new Uint8Array(TILE_CELLS))
      : width * depth * UNEXPLORED;
    this.#tiles.delete(tile);
    this.#clearBits ??= new Uint8Array(Math.ceil((this.#tilesX * countTiles(this.cellsZ)) / 8));
    this.#clearBits[tile >> 3]! |= 1 << (tile & 7);
    return gain;
  }
}
