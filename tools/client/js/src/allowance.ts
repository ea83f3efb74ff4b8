// A player's rate limit, as the client must reckon it.

export const REQUEST_COST = 100;
/** A little under the daemon's 200 a second and 4,096, which leaves room for the Hello and pings. */
const PER_MS = 0.19;
const BURST = 4000;

/**
 * The daemon charges for a message when it arrives, and a stalled network delivers many at once.
 * So what is sent counts against the burst until a pong shows that it has arrived, and only then
 * starts to be earned back.
 */
export class Allowance {
  /** All that this client has cost. A ping carries it, for its pong to confirm. */
  spent = 0;
  #confirmed = 0;
  #level = BURST;
  #atMs: number;

  constructor(nowMs: number) {
    this.#atMs = nowMs;
  }

  /** How long until `cost` may be sent: 0 for now, and Infinity for not before a pong. */
  waitMs(cost: number, nowMs: number): number {
    this.#refill(nowMs);
    const needed = cost + this.spent - this.#confirmed;
    return needed > BURST ? Infinity : Math.max(0, (needed - this.#level) / PER_MS);
  }

  confirm(spent: number, nowMs: number): void {
    this.#refill(nowMs);
    this.#level -= spent - this.#confirmed;
    this.#confirmed = spent;
  }

  /** For when the daemon says that it is used up, as the character's other connections can do. */
  exhaust(nowMs: number): void {
    this.confirm(this.spent, nowMs);
    this.#level = 0;
  }

  #refill(nowMs: number): void {
    this.#level = Math.min(BURST, this.#level + (nowMs - this.#atMs) * PER_MS);
    this.#atMs = nowMs;
  }
}
