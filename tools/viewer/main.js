// Wires the viewer together. Each part watches the address, and redraws what depends on it.
import { Address } from "./address.js";
import { Api } from "./api.js";
import { startGate, startKeys, startSearch } from "./controls.js";
import { byId } from "./dom.js";
import { startLeaders } from "./leaders.js";
import { startPlaces } from "./places.js";
import { startRates } from "./rates.js";
import { Site } from "./site.js";
import { Stage } from "./stage.js";
import { Subject } from "./subject.js";
import { startSwitches } from "./switches.js";

const forever = new AbortController().signal;
const api = new Api();
startGate(api);
const hasLink = new URLSearchParams(location.hash.slice(1)).has("token");
const address = new Address((token) => api.signIn(token));
if (!hasLink) {
  api.signIn();
}

/** @type {Site | undefined} */
let site;
const listLandmarks = () => site?.marks.landmarks ?? [];
const subject = new Subject(api, address, (award) => {
  const here = award.scene === address.view.scene ? listLandmarks() : [];
  return here.find(({ id }) => id === award.subject)?.name ?? award.subject;
});
const app = { api, address, subject, stage: new Stage(address) };

byId("layers", HTMLDetailsElement).open = innerWidth > 1000;
startSearch(app, async () => {
  await site?.marks.whenListed;
  return listLandmarks();
});
startKeys(app);
startLeaders(app);
startRates(api, forever);
startPlaces(api, address, forever, (scene, signal) => {
  app.stage.enter(scene, signal);
  startSwitches(app, scene, signal);
  address.watch(
    (view) => [view.floor, view.instance],
    (run) => (site = new Site(app, scene, run)),
    signal,
  );
});
