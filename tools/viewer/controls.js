// The search box, the keys, and the page that asks for a token.
/** @import { Api } from "./api.js" */
/** @import { Landmark } from "./answers.js" */
/** @import { App } from "./site.js" */
import { byId, notify, sentence } from "./dom.js";

/** @param {App} app @param {() => Promise<Landmark[]>} listLandmarks */
export function startSearch({ address, stage, subject }, listLandmarks) {
  const query = byId("query", HTMLInputElement);
  byId("search").onsubmit = async (event) => {
    event.preventDefault();
    const text = query.value.trim().toLowerCase();
    const [, kind = "", id = ""] = /^(g|group|c|character|)\s*#?0*(\d+)$/.exec(text) ?? [];
    const landmarks = id ? [] : await listLandmarks();
    const matches = landmarks.filter(({ name }) => text && name.toLowerCase().includes(text));
    const landmark = matches.find(({ name }) => name.length === text.length) ?? matches.at(0);
    if (kind.startsWith("g")) {
      address.pick({ group: id });
    } else if (id) {
      void subject.visit(id);
    } else if (landmark) {
      const zoom = Math.max(stage.map.getZoom(), stage.map.getMaxZoom() - 3.5);
      address.go({ floor: landmark.floor, at: [landmark.x, landmark.z, zoom], follow: false });
    } else {
      return notify(
        `Nothing in this scene is called “${query.value}”. Try a character's id, or “group 7”.`,
      );
    }
    query.value = "";
    byId("map").focus();
  };
}

/** Leaflet itself has the arrows, plus and minus. @param {App} app */
export function startKeys({ address, stage, subject }) {
  const fit = () => address.go({ at: null, follow: false });
  const letGo = () => {
    const { x, z } = stage.camera;
    if (address.view.follow) {
      address.amend({ follow: false, at: [x, z, stage.map.getZoom()] });
    }
  };
  /** @type {Record<string, () => void>} */
  const keys = {
    "/": () => byId("query").focus(),
    0: fit,
    f: () => subject.toggleFollow(),
    escape: () => address.pick({}),
  };
  byId("fit").onclick = fit;
  stage.map.on("dragstart", letGo);
  byId("map").addEventListener("keydown", (event) => event.key.startsWith("Arrow") && letGo());
  // Ahead of Leaflet, which stops some keys from going further.
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const action = keys[event.key.toLowerCase()];
    const isTyping = document.activeElement?.matches("select, input:not([type=checkbox])");
    if (action && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  };
  addEventListener("keydown", onKey, { capture: true });
}

/** Shows the map or the gate, and whether the daemon is there. @param {Api} api */
export function startGate(api) {
  const token = byId("gate-token", HTMLInputElement);
  byId("gate").onsubmit = (event) => {
    event.preventDefault();
    api.signIn(/token=([^&\s]*)/.exec(token.value)?.[1] ?? token.value.trim());
    token.value = "";
  };
  api.addEventListener("change", () => {
    const { state, refusal } = api;
    byId("gate").hidden = state !== "locked";
    byId("app").hidden = state === "locked";
    byId("gate-title").textContent = refusal ? "This token does not work" : "The map needs a token";
    byId("gate-cause").textContent = sentence(refusal);
    byId("link").textContent = state === "live" ? "Live" : "Away";
    byId("link").className = state;
    notify(state === "away" ? "The daemon does not answer. Trying again…" : "", Infinity);
    if (state === "locked") {
      token.focus();
    }
  });
  api.addEventListener("fault", (event) => {
    const error = /** @type {unknown} */ (/** @type {ErrorEvent} */ (event).error);
    notify(sentence(error instanceof Error ? error.message : String(error)));
  });
}
