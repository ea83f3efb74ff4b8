// Reports in order, held where the garbage collector need not walk them.
import type { QueuedCommand, Report } from "./reports.js";

/** Names a report for as long as it is queued. */
export type Slot = number;
export const NO_SLOT: Slot = -1;

const SLAB_SHIFT = 10;
const SLAB_SLOTS = 1 << SLAB_SHIFT;
const ROW_BYTES = 60;
/** Where each field is in a row. */
const AT = {
  ...{ ordinal: 0, timeMs: 8, character: 16, instance: 24 },
  ...{ x: 32, y: 36, z: 40, radius: 44 },
  ...{ previous: 48, next: 52, flags: 56, stray: 57 },
};

interface Slab {
  rows: DataView;
  /** What no row can hold: a sample's scene, or a command. */
  extras: (string | QueuedCommand)[];
}

/** A linked list in slabs of packed rows, so that neither growing nor dropping moves anything. */
export class Queue {
  count = 0;
  first = NO_SLOT;
  #last = NO_SLOT;
  #free = NO_SLOT;
  /** The slots from here on have not been used since the queue was empty. */
  #fresh = 0;
  readonly #slabs: Slab[] = [];

  push(report: Report): void {
    const slot = this.#allocate();
    const { rows, extras } = this.#slab(slot);
    const row = rowOf(slot);
    extras[slot % SLAB_SLOTS] = report.action ? report : report.scene;
    rows.setFloat64(row + AT.ordinal, report.ordinal);
    if (!report.action) {
      rows.setFloat64(row + AT.timeMs, report.timeMs);
      rows.setBigInt64(row + AT.character, report.character);
      rows.setBigUint64(row + AT.instance, report.instance);
      rows.setFloat32(row + AT.x, report.x);
      rows.setFloat32(row + AT.y, report.y);
      rows.setFloat32(row + AT.z, report.z);
      rows.setFloat32(row + AT.radius, report.radius);
      rows.setUint8(row + AT.flags, report.flags);
      rows.setUint8(row + AT.stray, report.stray);
    }
    this.#link(this.#last, slot);
    this.#link(slot, NO_SLOT);
    this.count++;
  }

  /** A sample is a copy. */
  read(slot: Slot): Report {
    const { rows, extras } = this.#slab(slot);
    const row = rowOf(slot);
    const extra = extras[slot % SLAB_SLOTS]!;
    if (typeof extra !== "string") {
      return extra;
    }
    return {
      ordinal: rows.getFloat64(row + AT.ordinal),
      character: rows.getBigInt64(row + AT.character),
      scene: extra,
      instance: rows.getBigUint64(row + AT.instance),
      x: rows.getFloat32(row + AT.x),
      y: rows.getFloat32(row + AT.y),
      z: rows.getFloat32(row + AT.z),
      timeMs: rows.getFloat64(row + AT.timeMs),
      radius: rows.getFloat32(row + AT.radius),
      flags: rows.getUint8(row + AT.flags),
      stray: rows.getUint8(row + AT.stray),
    };
  }

  /** Infinity if it is empty. */
  get firstOrdinal(): number {
    const { first } = this;
    return first === NO_SLOT
      ? Infinity
      : this.#slab(first).rows.getFloat64(rowOf(first) + AT.ordinal);
  }

  next(slot: Slot): Slot {
    return this.#slab(slot).rows.getInt32(rowOf(slot) + AT.next);
  }

  setStray(slot: Slot, stray: number): void {
    this.#slab(slot).rows.setUint8(rowOf(slot) + AT.stray, stray);
  }

  remove(slot: Slot): void {
    const { rows, extras } = this.#slab(slot);
    this.#link(rows.getInt32(rowOf(slot) + AT.previous), this.next(slot));
    extras[slot % SLAB_SLOTS] = "";
    rows.setInt32(rowOf(slot) + AT.next, this.#free);
    this.#free = slot;
    if (--this.count === 0) {
      this.#slabs.length = 1;
      this.#free = NO_SLOT;
      this.#fresh = 0;
    }
  }

  #slab(slot: Slot): Slab {
    return this.#slabs[slot >>> SLAB_SHIFT]!;
  }

  #allocate(): Slot {
    const slot = this.#free;
    if (slot !== NO_SLOT) {
      this.#free = this.next(slot);
      return slot;
    }
    if (this.#fresh === this.#slabs.length * SLAB_SLOTS) {
      const rows = new DataView(new ArrayBuffer(SLAB_SLOTS * ROW_BYTES));
      this.#slabs.push({ rows, extras: new Array<string>(SLAB_SLOTS).fill("") });
    }
    return this.#fresh++;
  }

  #link(before: Slot, after: Slot): void {
    if (before === NO_SLOT) {
      this.first = after;
    } else {
      this.#slab(before).rows.setInt32(rowOf(before) + AT.next, after);
    }
    if (after === NO_SLOT) {
      this.#last = before;
    } else {
      this.#slab(after).rows.setInt32(rowOf(after) + AT.previous, before);
    }
  }
}

function rowOf(slot: Slot): number {
  return (slot % SLAB_SLOTS) * ROW_BYTES;
}
