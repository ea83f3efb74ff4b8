import { FogError } from "./errors.js";
import type { Offer } from "./outbox.js";
import { countBatch, encodeBatch, type Report } from "./reports.js";
import type { Thinning } from "./thinning.js";

/** Bounds what the socket holds, since neither Node nor a browser does. */
const IN_FLIGHT_REPORTS = 1 << 17;

/**
 * The reports that no ack has covered. Each takes its number when it is first sent and keeps it.
 * Until then it may be thinned.
 */
export class Backlog {
  thinned = 0;
  #reports: Report[] = [];
  // Indices into #reports, in rising order.
  #head = 0;
  #sentEnd = 0; // Sent on this connection.
  #numberedEnd = 0; // Sent on any.
  #headNumber = 1n;
  /** Thinning last fell short, so trying at every report would only burn time. */
  #isBarren = false;

  constructor(private readonly thinning?: Thinning) {}

  get count(): number {
    return this.#reports.length - this.#head;
  }

  get oldest(): Report | undefined {
    return this.#reports[this.#head];
  }

  /** Thins a full queue to a little below the limit, if it can. */
  makeRoom(limit: number): void {
    if (this.count >= limit && this.thinning !== undefined && !this.#isBarren) {
      const wanted = this.count - limit + Math.ceil(limit / 64);
      const dropped = this.thinning.run(this.#reports, this.#numberedEnd, wanted);
      this.thinned += dropped;
      this.#isBarren = dropped < wanted;
    }
  }

  push(report: Report, limit: number): void {
    this.makeRoom(limit);
    if (this.count >= limit) {
      throw new FogError(
        "over_limit",
        `${this.count} reports await the daemon and none can be thinned; wait, or raise queueReports`,
      );
    }
    this.#reports.push(report);
  }

  /** Half the limit stays unsent, so that a link that dies silently leaves something to thin. */
  offer(limit: number, batchReports: number): Offer | undefined {
    const start = this.#sentEnd;
    const window = Math.min(Math.ceil(limit / 2), IN_FLIGHT_REPORTS);
    const end = Math.min(this.#reports.length, this.#head + window, start + batchReports);
    if (start >= end) {
      return undefined;
    }
    const count = countBatch(this.#reports, start, end);
    return {
      cost: count + 1,
      take: () => {
        this.#sentEnd = start + count;
        this.#numberedEnd = Math.max(this.#numberedEnd, this.#sentEnd);
        const firstNumber = this.#headNumber + BigInt(start - this.#head);
        return encodeBatch(this.#reports.slice(start, start + count), firstNumber);
      },
    };
  }

  find(firstNumber: bigint, count: number): Report[] {
    const start = this.#head + Number(firstNumber - this.#headNumber);
    const clamp = (at: number) => Math.max(this.#head, Math.min(at, this.#numberedEnd));
    return this.#reports.slice(clamp(start), clamp(start + count));
  }

  /** A number past the last one sent was reached by an earlier process, and numbering goes on from it. */
  acknowledge(number: bigint): void {
    if (number >= this.#headNumber) {
      const covered = Number(number - this.#headNumber) + 1;
      this.#release(Math.min(covered, this.#numberedEnd - this.#head));
      this.#headNumber = number + 1n;
    }
  }

  rewind(): void {
    this.#sentEnd = this.#head;
  }

  /** For a fresh stream. Gives up the reports that may have applied already, and counts them. */
  restart(): number {
    const lost = this.#numberedEnd - this.#head;
    this.#release(lost);
    this.#headNumber = 1n;
    return lost;
  }

  #release(count: number): void {
    this.#head += count;
    this.#sentEnd = Math.max(this.#sentEnd, this.#head);
    this.#isBarren = false;
    if (this.#head >= this.#reports.length / 4) {
      this.#reports = this.#reports.slice(this.#head);
      this.#sentEnd -= this.#head;
      this.#numberedEnd -= this.#head;
      this.#head = 0;
    }
  }
}
