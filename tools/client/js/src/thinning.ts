// Makes room in a full queue by dropping samples from the middle of each character's run.
import { SampleFlag } from "./generated/fog_pb.js";
import type { Sweeps } from "./options.js";
import type { QueuedSample, Report } from "./reports.js";

/** Holds several samples of each of 10,000 characters, and keeps one pause short. */
const STRETCH_REPORTS = 1 << 16;

/** A character's last two samples. The later may go, once the next shows it to be in mid-run. */
interface Track {
  kept?: QueuedSample;
  candidate: QueuedSample;
  candidateAt: number;
}

export function wouldJoin(sweeps: Sweeps, a: QueuedSample, b: QueuedSample): boolean {
  const gapMs = b.timeMs - a.timeMs;
  const step = Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2 + (b.z - a.z) ** 2);
  const isSoon = gapMs > 0 && gapMs <= sweeps.maxGapMs;
  return isSoon && step <= sweeps.maxStep && step * 1000 <= sweeps.maxSpeed * gapMs;
}

export class Thinning {
  /** The ordinal at which the last round stopped, so that every part of the queue takes its turn. */
  #resumeAt = 0;

  constructor(private readonly sweeps: Sweeps) {}

  /** Tries to drop `wanted` of the reports from `start` on. Returns how many went. */
  run(reports: Report[], start: number, wanted: number): number {
    let dropped = 0;
    let mayBreakSweeps = false;
    while (dropped < wanted) {
      const now = this.#round(reports, start, wanted - dropped, mayBreakSweeps);
      dropped += now;
      // Repeating a round that finds so little would take quadratic time.
      if (now <= (reports.length - start) / 256) {
        if (mayBreakSweeps) {
          break;
        }
        mayBreakSweeps = true;
      }
    }
    return dropped;
  }

  #round(reports: Report[], start: number, wanted: number, mayBreakSweeps: boolean): number {
    const unsent = reports.length - start;
    let at = reports.findIndex((report) => report.ordinal >= this.#resumeAt);
    let dropped = 0;
    for (let seen = 0; seen < unsent && dropped < wanted;) {
      at = at < start || at >= reports.length ? start : at;
      const count = Math.min(reports.length - at, STRETCH_REPORTS);
      const gone = this.#thinStretch(reports, at, count, mayBreakSweeps);
      at += count - gone;
      dropped += gone;
      seen += count;
    }
    this.#resumeAt = reports[at]?.ordinal ?? 0;
    return dropped;
  }

  #thinStretch(reports: Report[], start: number, count: number, mayBreakSweeps: boolean): number {
    const tracks = new Map<bigint, Track>();
    const isDropped = new Uint8Array(count);
    for (let i = 0; i < count; i++) {
      const next = reports[start + i]!;
      if (next.action) {
        tracks.delete(next.character);
        continue;
      }
      const track = tracks.get(next.character);
      const goes = track !== undefined && this.#canDrop(track, next, mayBreakSweeps);
      if (goes) {
        isDropped[track.candidateAt] = 1;
        next.followsDropped = true;
      }
      // At most every other sample goes in a pass, which keeps the path's shape best.
      const kept = goes ? undefined : track?.candidate;
      tracks.set(next.character, { kept, candidate: next, candidateAt: i });
    }
    let end = start;
    for (let i = 0; i < count; i++) {
      if (!isDropped[i]) {
        reports[end++] = reports[start + i]!;
      }
    }
    return reports.splice(end, start + count - end).length;
  }

  #canDrop({ kept, candidate }: Track, next: QueuedSample, mayBreakSweeps: boolean): boolean {
    return (
      kept !== undefined &&
      this.#shareRun(kept, candidate) &&
      this.#shareRun(candidate, next) &&
      (mayBreakSweeps || wouldJoin(this.sweeps, kept, next))
    );
  }

  #shareRun(a: QueuedSample, b: QueuedSample): boolean {
    return (
      (a.flags & SampleFlag.BLIND) === 0 &&
      b.flags === 0 &&
      a.scene === b.scene &&
      a.instance === b.instance &&
      a.radius === b.radius &&
      (b.followsDropped || wouldJoin(this.sweeps, a, b))
    );
  }
}
