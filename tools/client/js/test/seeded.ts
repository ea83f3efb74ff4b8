/** Whole numbers below `bound`, from the Lehmer generator. */
export function seeded(seed: number): (bound: number) => number {
  return (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
}
