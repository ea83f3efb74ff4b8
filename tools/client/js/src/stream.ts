import { Backlog } from "./backlog.js";
import type { Credentials } from "./credentials.js";
import { FogError, fromWire } from "./errors.js";
import type { Ack, Refusal, Welcome } from "./generated/fog_pb.js";
import { DEFAULT_SWEEPS, type ClientOptions } from "./options.js";
import type { Offer } from "./outbox.js";
import { fileBytesOf, type Action, type ExactPlace, type Report } from "./reports.js";
import { checkCount, checkName } from "./values.js";
import { abortable, Deferred } from "./waiting.js";

export interface StreamCounts {
  /** Samples and commands given to this client. */
  reported: number;
  /** Those that are not yet known to be on disk. */
  pending: number;
  thinned: number;
  /** Those that were in flight when the stream expired. */
  lost: number;
  /** Over the stream's whole life, as is `outside`. */
  refused: number;
  /** Samples off their scene's grid: usually wrong bounds or units. */
  outside: number;
}

/** Reports that had no effect. */
export interface Refused {
  error: FogError;
  count: number;
  /** Of the first of them. */
  character?: bigint;
  /** Likewise, if it is a sample. */
  timeMs?: number;
  /** The method that queued it, if it is a command. */
  command?: Action["case"];
}

/** Where the daemon has a player that went too far. */
export type Correction = ExactPlace;

interface StreamEvents {
  refused: (refused: Refused) => void;
  corrected: (correction: Correction) => void;
}

/**
 * A sample takes up to 33 bytes. A player's batch fits 16 KiB, and its queue fits one burst.
 * A file leaves room in its frame for the rest of its command.
 */
const SOURCE = { queueReports: 1_000_000, batchReports: 4096, fileBytes: (1 << 20) - 256 };
const PLAYER = { queueReports: 3000, batchReports: 400, fileBytes: (16 << 10) - 256 };

/** Carries a client's reports across its connections. */
export class Stream {
  readonly #name: string;
  readonly #queueReports?: number;
  readonly #backlog: Backlog;
  readonly #flushes = new Map<Deferred<void>, number>();
  readonly #counts = { reported: 0, lost: 0, refused: 0, outside: 0 };
  #epoch = 0n;
  #correctedAt = 0;

  constructor(
    { stream, queueReports, thinning }: ClientOptions,
    private readonly credentials: Credentials,
    private readonly events: StreamEvents,
  ) {
    this.#name = stream === undefined ? "" : checkName("stream", stream);
    if (queueReports !== undefined) {
      this.#queueReports = checkCount("queueReports", queueReports, 1);
    }
    this.#backlog = new Backlog(
      thinning === false ? undefined : { ...DEFAULT_SWEEPS, ...thinning },
    );
  }

  get counts(): StreamCounts {
    return { ...this.#counts, pending: this.#backlog.count, thinned: this.#backlog.thinned };
  }

  hello(): { stream: string; resumeEpoch: bigint } {
    return { stream: this.#name, resumeEpoch: this.#epoch };
  }

  push(report: Report): void {
    if (this.#name === "") {
      throw new FogError("invalid", "this client only reads; give it a `stream` name to report");
    }
    if (fileBytesOf(report) > this.#role.fileBytes) {
      throw new FogError(
        "over_limit",
        `a file of ${fileBytesOf(report)} bytes is past the ${this.#role.fileBytes} that fit a frame`,
      );
    }
    report.ordinal = this.#counts.reported + 1;
    this.#backlog.push(report, this.#limit);
    this.#counts.reported++;
  }

  offer(): Offer | undefined {
    return this.#backlog.offer(this.#limit, this.#role.batchReports, this.#role.fileBytes);
  }

  async flush(signal?: AbortSignal): Promise<void> {
    const flushed = new Deferred<void>();
    this.#flushes.set(flushed, this.#counts.reported);
    this.#settleFlushes();
    await abortable(flushed.promise, signal).finally(() => this.#flushes.delete(flushed));
  }

  welcomed({ epoch, ack }: Welcome): void {
    this.#epoch = this.#name === "" ? 0n : epoch;
    this.#backlog.rewind();
    if (ack !== undefined) {
      this.acknowledged(ack);
    }
    // Until its first token came, a player's queue had a source's limit.
    this.#backlog.makeRoom(this.#limit);
  }

  acknowledged({ number, refused, outside }: Ack): void {
    this.#backlog.acknowledge(number);
    this.#counts.refused = Number(refused);
    this.#counts.outside = Number(outside);
    this.#settleFlushes();
  }

  refused({ firstNumber, count, error, position }: Refusal): void {
    const reports = this.#backlog.find(firstNumber, count);
    const first = reports[0];
    const timeMs = first?.action ? undefined : first?.timeMs;
    const about = { character: first?.character, timeMs, command: first?.action?.case };
    this.events.refused({ error: fromWire(error), count, ...about });
    // Samples made before the game heard of the last correction would only drag it back again.
    if (position !== undefined && (reports.at(-1)?.ordinal ?? Infinity) > this.#correctedAt) {
      this.#correctedAt = this.#counts.reported;
      const { scene, instance, x, y, z } = position;
      this.events.corrected({ scene, instance, x, y, z });
    }
  }

  expired(error: FogError): void {
    const lost = this.#backlog.restart();
    this.#counts.lost += lost;
    this.#epoch = 0n;
    if (lost > 0) {
      this.failFlushes(error);
    }
  }

  failFlushes(error: FogError): void {
    this.#flushes.forEach((_, flushed) => flushed.reject(error));
  }

  get #limit(): number {
    return this.#queueReports ?? this.#role.queueReports;
  }

  get #role(): typeof SOURCE {
    return this.credentials.isPlayer ? PLAYER : SOURCE;
  }

  #settleFlushes(): void {
    const oldest = this.#backlog.oldestOrdinal;
    this.#flushes.forEach((ordinal, flushed) => ordinal < oldest && flushed.resolve());
  }
}
