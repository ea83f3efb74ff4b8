import { fromThrown, isTransient, type FogError } from "./errors.js";
import { Session, type Endpoint, type Party } from "./session.js";
import { backoffMs, Timer } from "./waiting.js";

export interface Owner extends Party {
  /** A session or an attempt at one has failed, and another will follow. */
  dropped: (error: FogError) => void;
  /** Trying again cannot help. */
  ended: (error: FogError) => void;
}

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5000;

/** Starts one session after another, until it is closed or the daemon's refusal is final. */
export class Connection {
  readonly #timer = new Timer();
  #session?: Session;
  #refused?: { token: string; error: FogError };
  #failures = 0;
  #isClosed = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly owner: Owner,
  ) {
    // The provider may well refer to the client that is still being constructed.
    queueMicrotask(() => void this.#attempt());
  }

  get isOpen(): boolean {
    return this.#session?.isWelcomed ?? false;
  }

  wake(): void {
    this.#session?.wake();
  }

  close(): void {
    this.#isClosed = true;
    this.#timer.stop();
    this.#session?.close();
    this.#session = undefined;
  }

  async #attempt(): Promise<void> {
    try {
      const token = await this.endpoint.credentials.get(this.#refused?.token);
      if (token === this.#refused?.token) {
        this.#end(this.#refused.error);
      } else if (!this.#isClosed) {
        const startMs = performance.now();
        this.#session = new Session(this.endpoint, token, this.owner, (error) =>
          this.#judge(error, performance.now() - startMs),
        );
      }
    } catch (thrown) {
      this.#retry(fromThrown(thrown, "unavailable", `cannot connect to ${this.endpoint.url}`));
    }
  }

  #judge(error: FogError, lifeMs: number): void {
    const { token, isWelcomed } = this.#session!;
    this.#session = undefined;
    // A daemon that welcomes everyone and then falls over must still be backed away from.
    if (isWelcomed && lifeMs > LONGEST_RETRY_MS) {
      this.#failures = 0;
    }
    const isTokens = error.code === "bad_token" || error.code === "token_expired";
    if (isTokens && this.endpoint.credentials.canRenew) {
      this.#refused = { token, error };
      this.#retry(error);
    } else if (error.code === "over_limit" && this.endpoint.credentials.isPlayer) {
      this.endpoint.allowance.exhaust(performance.now());
      this.#retry(error);
    } else if (isTransient(error) || error.code === "stream_expired") {
      this.#retry(error);
    } else {
      this.#end(error);
    }
  }

  #retry(error: FogError): void {
    if (!this.#isClosed) {
      const delayMs = backoffMs(this.#failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS);
      this.#timer.start(delayMs, () => void this.#attempt());
      this.owner.dropped(error);
    }
  }

  #end(error: FogError): void {
    if (!this.#isClosed) {
      this.close();
      this.owner.ended(error);
    }
  }
}
