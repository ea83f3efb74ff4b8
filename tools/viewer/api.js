// The daemon's JSON API, and polling that is polite to it.
/** @import { Answers } from "./answers.js" */

const TOKEN_KEY = "fogd-token";
const TIMEOUT_MS = 15_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8000;

export class ApiError extends Error {
  /** @param {string} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * While the daemon is away, the token is no good or the tab is hidden, calls wait. So callers see
 * only the errors that are about what they asked. Fires "change" with each new `state`.
 */
export class Api extends EventTarget {
  /** @type {"starting" | "live" | "away" | "locked"} */
  state = "starting";
  /** Why it is locked. Empty if there has been no token. */
  refusal = "";
  #token = sessionStorage.getItem(TOKEN_KEY) ?? "";

  constructor() {
    super();
    document.addEventListener("visibilitychange", () => this.dispatchEvent(new Event("wake")));
  }

  /** Tries the token, or the one that this tab has kept. */
  signIn(token = this.#token) {
    this.#token = token;
    if (/^[\w.-]+$/.test(token)) {
      sessionStorage.setItem(TOKEN_KEY, token);
      void this.#probe();
    } else {
      this.#lock(token && "that is not a token, nor a link with one");
    }
  }

  /**
   * @template {keyof Answers} Name
   * @param {Name} name
   * @param {Record<string, string | number | undefined>} [query]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answers[Name]>}
   */
  async call(name, query = {}, signal) {
    for (;;) {
      while (this.state !== "live" || document.hidden) {
        await new Promise((resolve) => this.addEventListener("wake", resolve, { once: true }));
      }
      signal?.throwIfAborted();
      const answer = await this.#fetch(name, query).catch((/** @type {ApiError} */ error) => {
        if (error.status === "locked") {
          this.#lock(error.message);
        } else if (error.status !== "away") {
          throw error;
        } else if (this.state === "live") {
          this.#enter("away");
          void this.#probe(FIRST_RETRY_MS);
        }
      });
      signal?.throwIfAborted();
      if (answer !== undefined) {
        return /** @type {Answers[Name]} */ (answer);
      }
    }
  }

  /**
   * Runs `work` until the signal ends it, never twice at once. It returns how long to rest.
   * @param {AbortSignal} signal
   * @param {() => Promise<number>} work
   */
  poll(signal, work) {
    const repeat = async () => {
      while (!signal.aborted) {
        await pause(await work().catch((error) => this.report(error, signal)));
      }
    };
    void repeat();
  }

  /**
   * Fires "fault" unless the work was called off, and says how long to rest after it.
   * @param {unknown} error @param {AbortSignal} signal
   */
  report(error, signal) {
    if (!signal.aborted) {
      this.dispatchEvent(new ErrorEvent("fault", { error }));
    }
    return 4000;
  }

  /** One request at a time asks whether the daemon is there, however many wait for it. */
  async #probe(restMs = 0) {
    for (
      const token = this.#token;
      ;
      restMs = Math.min(2 * restMs || FIRST_RETRY_MS, LAST_RETRY_MS)
    ) {
      await pause(restMs);
      if (token !== this.#token) {
        return;
      }
      try {
        await this.#fetch("scenes", {});
        return this.#enter("live");
      } catch (error) {
        if (error instanceof ApiError && error.status !== "away") {
          return this.#lock(error.message);
        }
        this.#enter("away");
      }
    }
  }

  /**
   * @param {string} name @param {Record<string, string | number | undefined>} query
   * @returns {Promise<unknown>} Undefined if the token was changed meanwhile.
   */
  async #fetch(name, query) {
    const token = this.#token;
    const pairs = Object.entries(query).flatMap(([key, value]) =>
      value === undefined ? [] : [`${key}=${encodeURIComponent(value)}`],
    );
    let response;
    /** @type {unknown} */
    let body;
    try {
      response = await fetch(`api/v1/${name}?${pairs.join("&")}`, {
        headers: { Authorization: `Bearer ${token}` },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      body = await response.json();
    } catch {
      throw new ApiError("away", "the daemon does not answer");
    }
    if (token !== this.#token || response.ok) {
      return token === this.#token ? body : undefined;
    }
    const { error } = /** @type {{error: {status: string, message: string}}} */ (body);
    const status = { 401: "locked", 503: "away" }[response.status] ?? error.status;
    throw new ApiError(status, error.message);
  }

  /** @param {string} refusal */
  #lock(refusal) {
    sessionStorage.removeItem(TOKEN_KEY);
    this.refusal = refusal;
    this.#enter("locked");
  }

  /** @param {Api["state"]} state */
  #enter(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("wake"));
  }
}
