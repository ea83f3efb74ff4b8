import { FogError } from "./errors.js";
import type { Sweeps } from "./options.js";
import type { Offer } from "./outbox.js";
import { Queue } from "./queue.js";
import { countBatch, encodeBatch, fileBytesOf, shareBatch, type Report } from "./reports.js";
import { Thinning } from "./thinning.js";

/** Bounds what the socket holds, since neither Node nor a browser does. */
const IN_FLIGHT_REPORTS = 1 << 17;
const QUEUED_FILE_BYTES = 256 << 20;
/** A file takes about as long to send as a sample for each of these. */
const FILE_BYTES_PER_COST = 512;

/**
 * The reports that no ack has covered. Each takes its number when it is first sent and keeps it.
 * Until then it may be thinned.
 */
export class Backlog {
  thinned = 0;
  readonly #unnumbered = new Queue();
  readonly #thinning?: Thinning;
  readonly #numbered: Report[] = [];
  /** How many of #numbered have been sent on this connection. */
  #sent = 0;
  #headNumber = 1n;
  #fileBytes = 0;

  constructor(sweeps?: Sweeps) {
    this.#thinning = sweeps && new Thinning(this.#unnumbered, sweeps);
  }

  get count(): number {
    return this.#numbered.length + this.#unnumbered.count;
  }

  /** Infinity if it is empty. */
  get oldestOrdinal(): number {
    return this.#numbered[0]?.ordinal ?? this.#unnumbered.firstOrdinal;
  }

  makeRoom(limit: number): void {
    this.thinned += this.#thinning?.makeRoom(this.count, limit) ?? 0;
  }

  push(report: Report, limit: number): void {
    if (this.#fileBytes + fileBytesOf(report) > QUEUED_FILE_BYTES) {
      throw new FogError("over_limit", "256 MiB of files await the daemon; wait for `flush`");
    }
    this.makeRoom(limit);
    if (this.count >= limit) {
      throw new FogError(
        "over_limit",
        `${this.count} reports await the daemon and none can be thinned; wait, or raise queueReports`,
      );
    }
    this.#fileBytes += fileBytesOf(report);
    this.#unnumbered.push(report);
    this.#thinning?.pushed();
  }

  /** Half the limit stays unsent, so that a link that dies silently leaves something to thin. */
  offer(limit: number, batchReports: number, fileBytes: number): Offer | undefined {
    const start = this.#sent;
    const end = Math.min(Math.ceil(limit / 2), IN_FLIGHT_REPORTS, start + batchReports, this.count);
    if (start >= end) {
      return undefined;
    }
    const isResent = start < this.#numbered.length;
    const batch = isResent ? this.#peekNumbered(start, end) : this.#peekUnnumbered(end - start);
    return {
      cost:
        batch.length +
        1 +
        Math.floor(Math.min(fileBytesOf(batch[0]!), fileBytes) / FILE_BYTES_PER_COST),
      take: () => {
        for (const report of isResent ? [] : batch) {
          this.#numbered.push(report);
          this.#unnumbered.remove(this.#unnumbered.first);
        }
        this.#sent = start + batch.length;
        return encodeBatch(batch, this.#headNumber + BigInt(start), fileBytes);
      },
    };
  }

  find(firstNumber: bigint, count: number): Report[] {
    const start = Number(firstNumber - this.#headNumber);
    return this.#numbered.slice(Math.max(0, start), Math.max(0, start + count));
  }

  /** A number past the last one sent was reached by an earlier process, and numbering goes on from it. */
  acknowledge(number: bigint): void {
    if (number >= this.#headNumber) {
      this.#release(Number(number - this.#headNumber) + 1);
      this.#headNumber = number + 1n;
    }
  }

  rewind(): void {
    this.#sent = 0;
  }

  /** For a fresh stream. Gives up the reports that may have applied already, and counts them. */
  restart(): number {
    const lost = this.#numbered.length;
    this.#release(lost);
    this.#headNumber = 1n;
    return lost;
  }

  #peekNumbered(start: number, end: number): Report[] {
    const count = countBatch(this.#numbered, start, Math.min(end, this.#numbered.length));
    return this.#numbered.slice(start, start + count);
  }

  #peekUnnumbered(most: number): Report[] {
    const queue = this.#unnumbered;
    const batch = [queue.read(queue.first)];
    for (let slot = queue.next(queue.first); batch.length < most; slot = queue.next(slot)) {
      const report = queue.read(slot);
      if (!shareBatch(batch[0]!, report)) {
        break;
      }
      batch.push(report);
    }
    return batch;
  }

  #release(count: number): void {
    for (const report of this.#numbered.splice(0, count)) {
      this.#fileBytes -= fileBytesOf(report);
    }
    this.#sent = Math.max(0, this.#sent - count);
  }
}
