// The switches that a scene has a use for, and the legend of its three states.
/** @import { Scene } from "./answers.js" */
/** @import { App } from "./site.js" */
import { effectColour, HEAT_COLOURS, REMAINING_COLOUR, WALL_COLOUR } from "./colour.js";
import { byId, fill, make, notify, sentence, swatch } from "./dom.js";

/** @param {App} app @param {Scene} scene @param {AbortSignal} signal */
export function startSwitches({ api, address, subject }, scene, signal) {
  /** @type {(name: string, label: string, colour: string) => HTMLElement} */
  const makeSwitch = (name, label, colour) => {
    const input = make("input", { type: "checkbox", role: "switch", name });
    input.onchange = () => {
      const others = address.view.show.filter((other) => other !== name);
      address.go({ show: input.checked ? [...others, name] : others });
      if (name === "remaining" && input.checked && !address.view.character && !address.view.group) {
        notify("Pick a character or group to see the ground that it has left.");
      }
    };
    address.watch(
      () => address.shows(name),
      () => (input.checked = address.shows(name)),
      signal,
    );
    return make("label", {}, swatch(colour), make("span", {}, label), input);
  };
  const { palette } = scene;
  /** @type {[string, string, string, boolean][]} */
  const switches = [
    ["characters", "Characters", palette.character, true],
    ["landmarks", "Landmarks", "#ffd98f", scene.landmarks > 0],
    ["regions", "Regions", "#7ea6dd", scene.regions > 0],
    ["walls", "Walls", WALL_COLOUR, true],
    ["doors", "Doors", "linear-gradient(135deg, #6fd0a0 50%, #f2857a 50%)", scene.doors > 0],
    ["lights", "Lights", "#ffad58", true],
    ["fog", "Fog and smoke", "#8f9aac", true],
    ["remaining", "Remaining ground", REMAINING_COLOUR, true],
    ["heatmap", "Heat map", `linear-gradient(135deg, ${HEAT_COLOURS.join()})`, true],
  ];
  byId("switches").replaceChildren(
    ...switches
      .filter((row) => row[3])
      .map(([name, label, colour]) => makeSwitch(name, label, colour)),
  );
  api.call("weather", { scene: scene.scene }, signal).then(
    ({ layers }) => {
      const names = layers.map(({ name }) => name);
      byId("switches").append(
        ...names.map((name) =>
          makeSwitch(`layer:${name}`, `${sentence(name).slice(0, -1)} layer`, effectColour(name)),
        ),
      );
    },
    (error) => api.report(error, signal),
  );

  const states = {
    Visible: `linear-gradient(135deg, ${palette.visible.slice(1).join()})`,
    Explored: `linear-gradient(135deg, ${palette.explored.slice(1).join()})`,
    Unexplored: palette.unexplored,
  };
  fill(
    byId("states"),
    Object.entries(states).map(([name, colour]) => make("li", {}, swatch(colour), name)),
  );
  const isKnown = () => Boolean(subject.known.character || subject.known.group);
  address.watch(isKnown, () => (byId("states").hidden = !isKnown()), signal);
}
