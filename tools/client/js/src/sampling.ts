// Reads one layer at one moment: a `share` of the way from the earlier step to the later.
import type { Blend } from "./blend.js";
import type { Texture } from "./plane.js";

/**
 * From 0 to 1, at a place counted in cells from the grid's corner. Hidden cells have no weight, so
 * the edge of sight does not pull values towards 0.
 */
export function sampleLayer(blend: Blend, layer: string, x: number, z: number, share: number) {
  const fade = blend.layers.get(layer);
  if (fade === undefined) {
    return 0;
  }
  const [leastX, leastZ] = [Math.floor(x - 0.5), Math.floor(z - 0.5)];
  let [sum, weights] = [0, 0];
  for (let j = leastZ; j <= leastZ + 1; j++) {
    for (let i = leastX; i <= leastX + 1; i++) {
      const rank = blend.cells.rankOf(i, j);
      if (rank >= 0) {
        const weight = (1 - Math.abs(x - 0.5 - i)) * (1 - Math.abs(z - 0.5 - j));
        sum += weight * (fade.from[rank]! + share * (fade.to[rank]! - fade.from[rank]!));
        weights += weight;
      }
    }
  }
  return weights > 0 ? sum / weights / 255 : 0;
}

/** Writes each cell's blended byte, which is 0 where it is hidden. */
export function paintLayer(blend: Blend, layer: string, texture: Texture, share: number): void {
  const { rect, into, stride } = texture;
  for (let row = 0; row < rect.depth; row++) {
    into.fill(0, row * stride, row * stride + rect.width);
  }
  const fade = blend.layers.get(layer);
  if (fade !== undefined) {
    const { from, to } = fade;
    blend.cells.forEachIn(rect, stride, (start, end, rank) => {
      for (let at = start; at < end; at++, rank++) {
        into[at] = Math.round(from[rank]! + share * (to[rank]! - from[rank]!));
      }
    });
  }
}
