import { bytesToHex } from "@noble/curves/abstract/utils";
import { platform } from "#platform";
import { Allowance } from "./allowance.js";
import { Calls } from "./calls.js";
import { Commands } from "./commands.js";
import { Connection } from "./connection.js";
import { Credentials } from "./credentials.js";
import { FogError } from "./errors.js";
import type { Keys } from "./generated/fog_pb.js";
import { TrustedKeys, type EndorsedKey } from "./keys.js";
import { Follower, type Award, type LedgerOptions } from "./ledger.js";
import type { ClientOptions } from "./options.js";
import { checkSample, toCommand, type Action, type Report, type Sample } from "./reports.js";
import type { Endpoint, Incoming } from "./session.js";
import { Stream, type Correction, type Refused, type StreamCounts } from "./stream.js";
import { Subscriptions, type MapName, type Subscription } from "./subscriptions.js";
import { checkName } from "./values.js";
import { abortable, Deferred, type WaitOptions } from "./waiting.js";
import { Watches, type ViewName, type Watch } from "./watches.js";

export interface ClientEvents {
  connected: ClientInfo;
  /** A connection or an attempt at one has failed. The client will try again. */
  disconnected: FogError;
  /** The client has stopped for good. Its maps stay readable, and requests fail with this error. */
  ended: FogError;
  refused: Refused;
  /** Move the player here, and carry on. */
  corrected: Correction;
  /** The realm's snapshot keys, on each connection and rotation. Relay them to `FogMap.trust`. */
  keys: readonly EndorsedKey[];
}

export interface ClientInfo extends StreamCounts {
  state: "connecting" | "connected" | "ended";
  realm?: string;
  serverVersion?: string;
  /** How many times the daemon has welcomed this client. */
  connections: number;
  keys: readonly EndorsedKey[];
}

export interface CloseOptions {
  /** How long to wait for reports to reach the disk: 5,000 by default. */
  timeoutMs?: number;
  /** Tell the daemon that this stream's name will not be used again. */
  closeStream?: boolean;
}

/** A source's or a player's connection to fogd. It starts connecting at once, and keeps at it. */
export class FogClient extends Commands<ClientEvents> {
  readonly #endpoint: Endpoint;
  readonly #connection: Connection;
  readonly #stream: Stream;
  readonly #subscriptions: Subscriptions;
  readonly #watches = new Watches(() => this.#connection.wake());
  readonly #calls: Calls;
  readonly #followers = new Set<Follower>();
  readonly #isPinned: boolean;
  readonly #by?: string;
  #nextWelcome = new Deferred<void>();
  #daemon: Pick<ClientInfo, "serverVersion" | "connections" | "keys"> = {
    connections: 0,
    keys: [],
  };
  #ending?: FogError;

  constructor(options: ClientOptions) {
    super();
    const { url, keys = [], realm } = options;
    const credentials = new Credentials(options.token);
    const trust = { keys: new TrustedKeys(keys), realm };
    this.#isPinned = keys.length > 0;
    this.#by = options.by === undefined ? undefined : checkName("by", options.by);
    const dial = platform.dialer(String(url), options.ca);
    this.#endpoint = { url, dial, credentials, trust, allowance: new Allowance(performance.now()) };
    this.#stream = new Stream(options, credentials, {
      refused: (refused) => this.emit("refused", refused),
      corrected: (correction) => this.emit("corrected", correction),
    });
    this.#subscriptions = new Subscriptions(trust, () => this.#connection.wake());
    this.#calls = new Calls(credentials);
    this.#connection = new Connection(this.#endpoint, {
      hello: () => this.#stream.hello(),
      senders: [this.#stream, this.#subscriptions, this.#watches, this.#calls].map(
        (part) => () => part.offer(),
      ),
      received: (body) => this.#receive(body),
      dropped: (error) => this.#drop(error),
      ended: (error) => this.#end(error),
    });
  }

  get info(): ClientInfo {
    const state = this.#ending ? "ended" : this.#connection.isOpen ? "connected" : "connecting";
    return { state, realm: this.#endpoint.trust.realm, ...this.#daemon, ...this.#stream.counts };
  }

  /** Waits until the client is connected. Nothing else needs you to. */
  async connected({ signal }: WaitOptions = {}): Promise<void> {
    this.#checkAlive();
    if (!this.#connection.isOpen) {
      await abortable(this.#nextWelcome.promise, signal);
    }
  }

  /** Queues a position. Throws `over_limit` only when the queue is full and cannot be thinned. */
  report(sample: Sample): void {
    this.#push(checkSample(sample));
  }

  /** Waits until everything reported so far is on disk, or has been refused or thinned. */
  async flush({ signal }: WaitOptions = {}): Promise<void> {
    this.#checkAlive();
    await this.#stream.flush(signal);
  }

  /** Mirrors a map, across reconnects, until the subscription is closed. */
  subscribe(name: MapName): Subscription {
    this.#checkAlive();
    return this.#subscriptions.add(name, false);
  }

  /** Follows what is visible and who sees whom, across reconnects, until the watch is closed. */
  watch(name: ViewName): Watch {
    this.#checkAlive();
    return this.#watches.add(name);
  }

  /** Fetches a character's own whole snapshot, or a group's, verifies it, and gives its signed bytes. */
  async snapshot(name: MapName, options: WaitOptions = {}): Promise<Uint8Array> {
    return (await this.snapshots(name, options))[0]!;
  }

  /** The same, followed by those of the character's groups: all that a `FogMap` needs to catch up. */
  async snapshots(name: MapName, { signal }: WaitOptions = {}): Promise<Uint8Array[]> {
    this.#checkAlive();
    const mirror = this.#subscriptions.add(name, true);
    const { info } = await mirror.loaded({ signal }).finally(() => mirror.close());
    return [info!.group, ...info!.groups].map((group) => mirror.fetched.get(group)!);
  }

  /** Makes one of the daemon's calls. A bigint among the arguments is sent as a string. */
  async call<T = unknown>(name: string, args: object = {}, options: WaitOptions = {}): Promise<T> {
    this.#checkAlive();
    const answer = this.#calls.make(name, args, options.signal);
    this.#connection.wake();
    return (await answer) as T;
  }

  /** Every award after a cursor, in order, and then each new one. Ends when the client is closed. */
  async *awards(options: LedgerOptions = {}): AsyncGenerator<Award, void> {
    this.#checkAlive();
    const follower = new Follower(this.#endpoint, options);
    this.#followers.add(follower);
    try {
      yield* follower.awards();
    } finally {
      this.#followers.delete(follower);
    }
  }

  /** Flushes and hangs up. It always ends the client, and rejects if reports are left unconfirmed. */
  async close({ timeoutMs = 5000, closeStream = false }: CloseOptions = {}): Promise<void> {
    try {
      if (closeStream) {
        this.command({ case: "closeStream", value: {} });
      }
      if (this.info.pending > 0) {
        await this.flush({ signal: AbortSignal.timeout(timeoutMs) });
      }
    } catch (cause) {
      const message = `closed with ${this.info.pending} reports that may not have reached the daemon`;
      throw cause instanceof FogError ? cause : new FogError("unavailable", message, { cause });
    } finally {
      this.#end(new FogError("closed", "the client was closed"));
    }
  }

  protected override command(action: Action, by?: string): void {
    this.#push(toCommand(action, by === undefined ? this.#by : checkName("by", by)));
  }

  #checkAlive(): void {
    if (this.#ending !== undefined) {
      throw this.#ending;
    }
  }

  #push(report: Report): void {
    this.#checkAlive();
    this.#stream.push(report);
    this.#connection.wake();
  }

  #receive({ case: kind, value }: Incoming): void {
    switch (kind) {
      case "welcome":
        this.#learnKeys(value.keys);
        this.#stream.welcomed(value);
        this.#daemon.serverVersion = value.serverVersion;
        this.#daemon.connections++;
        this.#nextWelcome.resolve();
        this.#nextWelcome = new Deferred();
        return this.emit("connected", this.info);
      case "keys":
        return this.#learnKeys(value);
      case "ack":
        return this.#stream.acknowledged(value);
      case "refusal":
        return this.#stream.refused(value);
      case "snapshot":
        return this.#subscriptions.received(value);
      case "view":
        return this.#watches.received(value);
      case "answer":
        return this.#calls.answered(value);
    }
  }

  #learnKeys(named?: Keys): void {
    const keys = (named?.keys ?? []).map(({ publicKey, endorsement }) => ({
      publicKey: bytesToHex(publicKey),
      endorsement: bytesToHex(endorsement),
    }));
    const trusted = this.#endpoint.trust.keys;
    if (this.#isPinned) {
      trusted.extend(keys);
    } else {
      keys.forEach(({ publicKey }) => trusted.pin(publicKey));
    }
    this.#daemon.keys = keys;
    this.emit("keys", keys);
  }

  #drop(error: FogError): void {
    if (error.code === "stream_expired") {
      this.#stream.expired(error);
    }
    this.#subscriptions.dropped();
    this.#watches.dropped();
    this.#calls.dropped(error);
    this.emit("disconnected", error);
  }

  #end(error: FogError): void {
    if (this.#ending === undefined) {
      this.#ending = error;
      this.#connection.close();
      this.#nextWelcome.reject(error);
      this.#stream.failFlushes(error);
      this.#subscriptions.ended(error);
      this.#watches.ended(error);
      this.#calls.ended(error);
      this.#followers.forEach((follower) => follower.finish(error));
      this.emit("ended", error);
    }
  }
}
