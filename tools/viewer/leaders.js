// The leaderboard. Its rows stay and only their contents change, so focus and clicks are not lost.
/** @import { App } from "./site.js" */
import { byId, make, whole } from "./dom.js";

const ROWS = 8;
const POLL_MS = 2000;

/** @param {App} app */
export function startLeaders({ api, address, subject }) {
  const scope = byId("top-scope", HTMLSelectElement);
  scope.onchange = () => address.go({ top: scope.value });
  const rows = Array.from({ length: ROWS }, () => {
    const rank = make("span", { className: "hint" });
    const [name, bar, xp] = [
      make("b", {}),
      make("progress", { ariaHidden: "true" }),
      make("span", {}),
    ];
    const button = make(
      "button",
      { onclick: () => subject.visit(button.value) },
      rank,
      name,
      bar,
      xp,
    );
    return { item: make("li", { hidden: true }, button), button, rank, name, bar, xp };
  });
  byId("top").append(...rows.map(({ item }) => item));
  const highlight = () => {
    rows.forEach(
      ({ button }) => (button.ariaCurrent = String(button.value === address.view.character)),
    );
  };
  address.watch((view) => view.character, highlight);
  address.watch(
    (view) => view.top === "scene" && view.scene,
    (signal, view) => {
      scope.value = view.top;
      api.poll(signal, async () => {
        const scene = (view.top === "scene" && view.scene) || undefined;
        const top = await api
          .call("top", { scene, limit: ROWS }, signal)
          .catch((/** @type {Error} */ error) => {
            signal.throwIfAborted();
            return error.message;
          });
        const standings = typeof top === "string" ? [] : top;
        rows.forEach((row, i) => {
          const standing = standings.at(i);
          row.item.hidden = !standing;
          if (standing) {
            row.button.value = standing.character;
            row.name.textContent = `#${standing.character}`;
            row.button.title = `Character ${standing.character}, tier ${standing.tier}`;
            row.rank.textContent = String(standing.rank);
            row.bar.value = standing.xp / Math.max(standings[0].xp, 1);
            row.xp.textContent = `${whole(standing.xp)} XP`;
          }
        });
        byId("top-hint").textContent =
          typeof top === "string"
            ? top
            : top.length > 0
              ? ""
              : "Nobody has XP yet. Report positions from your game, or simulate some with fogload.";
        highlight();
        return POLL_MS;
      });
    },
  );
}
