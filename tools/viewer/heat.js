// Keeps a heat map counted while its switch is on, and shows its legend and progress.
/** @import { Api } from "./api.js" */
/** @import { Address } from "./address.js" */
/** @import { Heatmap } from "./answers.js" */
import { HEAT_COLOURS } from "./colour.js";
import { byId, counted, fill, make, percent, whole } from "./dom.js";

const MAX_AGE_MS = 60_000;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

export class Heat {
  /** The last whole count, while the switch is on. @type {Heatmap | null} */
  heatmap = null;

  /** @param {Api} api @param {Address} address @param {{scene: string, floor: number}} query @param {AbortSignal} signal */
  constructor(api, address, query, signal) {
    byId("heat-ramp").style.background =
      `linear-gradient(to right in oklab, ${HEAT_COLOURS.join()})`;
    address.watch(
      () => address.shows("heatmap"),
      (run) => {
        this.heatmap = null;
        this.#show(0);
        byId("heat-legend").hidden = !address.shows("heatmap");
        if (address.shows("heatmap")) {
          api.poll(run, async () => {
            const got = await api.call("heatmap", { ...query, max_age_ms: MAX_AGE_MS }, run);
            this.heatmap = got.ready ? got : this.heatmap;
            this.#show(got.ready ? null : got.progress);
            return got.ready ? MAX_AGE_MS / 4 : 300;
          });
        }
      },
      signal,
    );
  }

  /** @param {number | null} progress Null if nothing is being counted. */
  #show(progress) {
    const { most = 0, characters = 0, time_ms = 0 } = this.heatmap ?? {};
    // The scale is logarithmic. A tick that would repeat the one before it is left blank.
    const ticks = TICKS.map((share) => Math.round(Math.max(most, 2) ** share));
    const labels = ticks.map((tick, i) =>
      make("span", {}, tick === ticks[i < 2 ? i - 1 : i + 1] ? "" : whole(tick)),
    );
    fill(byId("heat-ticks"), most > 0 ? labels : []);
    Object.assign(byId("heat-progress"), { hidden: progress === null, value: progress ?? 1 });
    const time = new Date(time_ms ?? 0).toLocaleTimeString([], { timeStyle: "short" });
    byId("heat-state").textContent =
      progress !== null
        ? `Counting… ${percent(progress)}`
        : most > 0
          ? `${counted(characters, "character")} at ${time}. Grey is 0.`
          : "Nobody has explored this floor yet.";
  }
}
