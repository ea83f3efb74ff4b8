import { fromBinary } from "@bufbuild/protobuf";
import type { Allowance } from "./allowance.js";
import type { Credentials } from "./credentials.js";
import { FogError, fromThrown, fromWire } from "./errors.js";
import { encodeFrame, FrameReader } from "./frames.js";
import { ServerMessageSchema, type ServerMessage } from "./generated/fog_pb.js";
import type { Trust } from "./map.js";
import { Outbox, type Sender } from "./outbox.js";
import type { Dial, Link } from "./platform.js";
import { Renewal } from "./renewal.js";
import { Timer } from "./waiting.js";

export type Incoming = ServerMessage["body"];

/** What a client's connections share. */
export interface Endpoint {
  url: string;
  dial: Dial;
  credentials: Credentials;
  trust: Trust;
  /** Applies if it is a player. The daemon keeps it by character, so it outlives a link. */
  allowance: Allowance;
}

/** Whoever the session works for. A FogError thrown from `received` ends the session. */
export interface Party {
  hello?: () => { stream: string; resumeEpoch: bigint };
  senders: readonly Sender[];
  received: (body: Incoming) => void;
}

const VERSION = 1;
const WELCOME_MS = 10_000;
const PING_MS = 15_000;
const UNANSWERED_PINGS = 2;

/** One link, from dialling until it breaks. It calls `ended` once, unless it is closed first. */
export class Session {
  readonly #link: Link;
  readonly #reader = new FrameReader();
  readonly #timer = new Timer();
  readonly #renewal: Renewal;
  #outbox?: Outbox;
  #unansweredPings = 0;
  #isClosed = false;

  constructor(
    private readonly endpoint: Endpoint,
    token: string,
    private readonly party: Party,
    private readonly ended: (error: FogError) => void,
  ) {
    this.#renewal = new Renewal(token, endpoint.credentials, () => this.wake());
    this.#link = endpoint.dial({
      opened: () => {
        const hello = { version: VERSION, token, ...party.hello?.() };
        this.#link.send(encodeFrame({ case: "hello", value: hello }));
      },
      received: (bytes) => this.#receive(bytes),
      closed: (reason) => this.#break(reason),
    });
    this.#timer.start(WELCOME_MS, () => this.#break("no answer in 10 s"));
  }

  get token(): string {
    return this.#renewal.token;
  }

  get isWelcomed(): boolean {
    return this.#outbox !== undefined;
  }

  wake(): void {
    this.#outbox?.wake();
  }

  close(): void {
    this.#isClosed = true;
    this.#timer.stop();
    this.#renewal.stop();
    this.#outbox?.close();
    this.#link.close();
  }

  #break(reason: string): void {
    this.#fail(new FogError("unavailable", `${this.endpoint.url}: ${reason}`));
  }

  #fail(error: FogError): void {
    if (!this.#isClosed) {
      this.close();
      this.ended(error);
    }
  }

  #receive(bytes: Uint8Array): void {
    this.#unansweredPings = 0;
    try {
      for (const frame of this.#reader.read(bytes)) {
        if (this.#isClosed) {
          return;
        }
        this.#handle(fromBinary(ServerMessageSchema, frame).body);
      }
      this.wake();
    } catch (thrown) {
      this.#fail(fromThrown(thrown, "protocol", `${this.endpoint.url} sent a malformed message`));
    }
  }

  #handle(body: Incoming): void {
    switch (body.case) {
      case "goodbye":
        throw fromWire(body.value);
      case "pong":
        return this.#outbox?.pong(body.value.value);
      case "renewed":
        return this.#renewal.accepted(body.value.tokenLifeMs);
      case "welcome":
        this.#checkRealm(body.value.realm);
        this.#renewal.accepted(body.value.tokenLifeMs);
        this.#outbox ??= new Outbox(
          this.#link,
          [...this.party.senders, () => this.#renewal.offer()],
          this.endpoint.credentials.isPlayer ? this.endpoint.allowance : undefined,
        );
        this.#timer.start(PING_MS, () => this.#keepAlive());
    }
    this.party.received(body);
  }

  #checkRealm(realm: string): void {
    const wanted = (this.endpoint.trust.realm ??= realm);
    if (realm !== wanted) {
      throw new FogError(
        "forbidden",
        `${this.endpoint.url} serves the realm "${realm}", not "${wanted}"`,
      );
    }
  }

  /** Counts pings and not seconds, since a hidden tab's timers run late. */
  #keepAlive(): void {
    if (this.#unansweredPings++ >= UNANSWERED_PINGS) {
      this.#break("the daemon has stopped answering");
    } else {
      this.#outbox?.ping();
      this.#timer.start(PING_MS, () => this.#keepAlive());
    }
  }
}
