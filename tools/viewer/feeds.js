// Which planes a view needs, and how often each is worth asking for.
/** @import { Api } from "./api.js" */
/** @import { View } from "./address.js" */
/** @import { Heatmap, Scene } from "./answers.js" */
/** @import { Feed } from "./blocks.js" */

/**
 * @param {Api} api @param {Scene} scene
 * @param {View} view With a character or group only if the daemon knows it.
 * @param {Heatmap | null} heatmap
 * @param {(metres: number) => void} learnLevelSize
 */
export function chooseFeeds(api, scene, view, heatmap, learnLevelSize) {
  const { floor, instance, character, group, show } = view;
  /** @type {Feed[]} */
  const feeds = [];
  /** @type {(planes: string[], fastMs: number, slowMs: number, whose?: Record<string, string>) => void} */
  const add = (planes, fastMs, slowMs, whose) => {
    const query = { scene: scene.scene, floor, instance, planes: planes.join(), ...whose };
    /** @type {Feed["fetch"]} */
    const fetch = async (rect) => {
      const cells = await api.call("cells", { ...query, ...rect });
      if (cells.level_size !== undefined) {
        learnLevelSize(cells.level_size);
      }
      return cells;
    };
    feeds.push({ key: JSON.stringify(query), fastMs, slowMs, followsEye: Boolean(whose), fetch });
  };

  add(["walls"], 1000, 4000);
  if (scene.has_terrain) {
    add(["height"], 60_000, 600_000);
  }
  if (character || group) {
    add(["fog", "visible"], 200, character ? 4000 : 2000, character ? { character } : { group });
  }
  if ((character || group) && show.includes("remaining")) {
    add(["explorable"], 60_000, 600_000);
  }
  const air = [
    ...(show.includes("lights") ? ["light"] : []),
    ...(show.includes("fog") ? ["haze"] : []),
    ...(show.includes("lights") && show.includes("fog") ? ["glow"] : []),
    ...show.filter((name) => name.startsWith("layer:")),
  ];
  if (air.length > 0) {
    add(air, 400, 4000);
  }
  if (heatmap) {
    /** @type {Feed["fetch"]} */
    const fetch = async (rect) => {
      const heat = await api.call("heat", { scene: scene.scene, floor, ...rect });
      return { ...heat, planes: { counts: heat.counts } };
    };
    feeds.push({ key: `heat ${heatmap.time_ms}`, fastMs: 600_000, slowMs: 600_000, fetch });
  }
  return feeds;
}
