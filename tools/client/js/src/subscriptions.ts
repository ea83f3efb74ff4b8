import { REQUEST_COST } from "./allowance.js";
import { FogError, fromThrown, fromWire, isTransient } from "./errors.js";
import { join } from "./frames.js";
import type { SnapshotPiece } from "./generated/fog_pb.js";
import { checkOwner, type Owner } from "./ground.js";
import { FogMap, type Trust } from "./map.js";
import type { Offer } from "./outbox.js";
import { SNAPSHOT_BYTES } from "./snapshot.js";
import { checkInstance, checkName, type Id } from "./values.js";
import { abortable, backoffMs, Deferred, Emitter, Timer, type WaitOptions } from "./waiting.js";

/** A character's map is shown with its groups'. A group's alone is not for players. */
export type MapName = Owner & {
  scene: string;
  floor?: number;
  /** Counts only in a scene whose maps last as long as their instance. */
  instance?: Id;
};

export interface SubscriptionEvents {
  /** The map has taken these signed bytes, which you may relay to a `FogMap` elsewhere. */
  snapshot: { bytes: Uint8Array; isUpdate: boolean };
  /** A snapshot was forged, stale or of another map. It changed nothing, and the client asks again. */
  refused: FogError;
  /** The daemon or the client has ended the subscription. The map stays readable. */
  ended: FogError;
}

export interface Subscription extends Pick<Emitter<SubscriptionEvents>, "on"> {
  readonly map: FogMap;
  /** Waits for the map and its groups' maps. Rejects if one is refused, or if the subscription ends first. */
  loaded(options?: WaitOptions): Promise<FogMap>;
  close(): void;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

class Watch extends Emitter<SubscriptionEvents> implements Subscription {
  readonly map: FogMap;
  readonly request: {
    character: bigint;
    group: bigint;
    scene: string;
    floor: number;
    instance: bigint;
    once: boolean;
  };
  /** The snapshots that a `once` has brought, by group. */
  readonly fetched = new Map<bigint, Uint8Array>();
  readonly first = new Deferred<void>();
  readonly retry = new Timer();
  /** On the present connection; 0 while the daemon has not been asked. */
  id = 0;
  #failures = 0;

  constructor(
    name: MapName,
    once: boolean,
    private readonly all: Subscriptions,
  ) {
    super();
    const { character, group, scene, floor = 0, instance = 0n } = name;
    this.request = {
      ...checkOwner(name),
      scene: checkName("scene", scene),
      floor,
      instance: checkInstance(instance),
      once,
    };
    this.map = new FogMap({ keys: [], character, group, scene, floor, instance }, all.trust);
  }

  async loaded({ signal }: WaitOptions = {}): Promise<FogMap> {
    if (!this.map.isComplete) {
      await abortable(this.first.promise, signal);
    }
    return this.map;
  }

  close(): void {
    this.all.remove(this);
    this.first.reject(new FogError("closed", "the subscription was closed"));
  }

  take(bytes: Uint8Array): void {
    try {
      const { isUpdate, group } = this.map.apply(bytes);
      this.emit("snapshot", { bytes, isUpdate });
      // A whole snapshot proves little: a group's may be refused after it, time after time.
      this.#failures = isUpdate ? 0 : this.#failures;
      if (this.request.once) {
        this.fetched.set(group, bytes);
      }
      if (this.map.isComplete) {
        this.first.resolve();
      }
    } catch (thrown) {
      const error = fromThrown(thrown, "no_memory", "the snapshot cannot be applied");
      if (error.code !== "gap") {
        this.emit("refused", error);
        this.first.reject(error);
      }
      this.#askAgain(error.code === "gap" && this.#failures === 0);
    }
  }

  fail(error: FogError): void {
    if (isTransient(error)) {
      this.#askAgain(false);
    } else {
      this.end(error);
    }
  }

  end(error: FogError): void {
    this.all.remove(this);
    this.first.reject(error);
    this.emit("ended", error);
  }

  #askAgain(isUrgent: boolean): void {
    const delayMs = backoffMs(this.#failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS);
    this.all.withdraw(this);
    this.retry.start(isUrgent ? 0 : delayMs, () => this.all.ask(this));
  }
}

/** Each request takes a new id, so that pieces still on their way for the last one are ignored. */
export class Subscriptions {
  readonly #all = new Set<Watch>();
  readonly #unasked = new Set<Watch>();
  readonly #asked = new Map<number, Watch>();
  #withdrawn: number[] = [];
  #lastId = 0;
  #partial = { id: 0, pieces: [] as Uint8Array[], size: 0 };

  constructor(
    readonly trust: Trust,
    private readonly wake: () => void,
  ) {}

  add(name: MapName, once: boolean): Watch {
    const watch = new Watch(name, once, this);
    this.#all.add(watch);
    this.ask(watch);
    return watch;
  }

  ask(watch: Watch): void {
    this.#unasked.add(watch);
    this.wake();
  }

  withdraw(watch: Watch): void {
    watch.retry.stop();
    this.#unasked.delete(watch);
    if (this.#asked.delete(watch.id)) {
      this.#withdrawn.push(watch.id);
      this.wake();
    }
    watch.id = 0;
  }

  remove(watch: Watch): void {
    this.withdraw(watch);
    this.#all.delete(watch);
  }

  offer(): Offer | undefined {
    if (this.#withdrawn.length > 0) {
      return {
        cost: 1,
        take: () => ({ case: "unsubscribe", value: { id: this.#withdrawn.pop() } }),
      };
    }
    const [watch] = this.#unasked;
    return (
      watch && {
        cost: REQUEST_COST,
        take: () => {
          watch.id = ++this.#lastId;
          this.#unasked.delete(watch);
          this.#asked.set(watch.id, watch);
          return { case: "subscribe", value: { id: watch.id, ...watch.request } };
        },
      }
    );
  }

  received({ subscription: id, data, last, error }: SnapshotPiece): void {
    const watch = this.#asked.get(id);
    if (watch === undefined) {
      return;
    }
    if (error !== undefined) {
      return watch.fail(fromWire(error));
    }
    if (this.#partial.id !== id) {
      this.#startPartial(id);
    }
    this.#partial.pieces.push(data);
    this.#partial.size += data.length;
    if (this.#partial.size > SNAPSHOT_BYTES) {
      throw new FogError("protocol", "the daemon sent a snapshot past the limit of 64 MiB");
    }
    if (last) {
      watch.take(join(this.#partial.pieces));
      this.#startPartial(0);
    }
  }

  dropped(): void {
    for (const watch of this.#all) {
      this.withdraw(watch);
      this.#unasked.add(watch);
    }
    this.#withdrawn = [];
    this.#lastId = 0;
    this.#startPartial(0);
  }

  ended(error: FogError): void {
    this.#all.forEach((watch) => watch.end(error));
  }

  #startPartial(id: number): void {
    this.#partial = { id, pieces: [], size: 0 };
  }
}
