// The Leaflet map, in world metres with +Z up, and the camera through which the canvases draw.
/** @import { Point, Scene } from "./answers.js" */
/** @import { Address } from "./address.js" */
import { byId, make, penOf } from "./dom.js";

const GLIDE_MS = matchMedia("(prefers-reduced-motion)").matches ? 1 : 220;
const LARGEST_CELL_PX = 64;
const SETTLE_MS = 200;

/** What is on screen: its middle in metres, its size in CSS pixels, and pixels to the metre. */
export class Camera {
  x = 0;
  z = 0;
  scale = 1;
  width = 0;
  height = 0;

  /** @param {number} x */
  left(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  /** @param {number} z */
  top(z) {
    return this.height / 2 - (z - this.z) * this.scale;
  }

  /** The scene's cells on screen, or within `marginPx` of it. @param {Scene} scene */
  cells(scene, marginPx = 0) {
    /** @type {(middle: number, sizePx: number, count: number) => number[]} */
    const span = (middle, sizePx, count) => {
      const half = (sizePx / 2 + marginPx) / this.scale;
      const from = Math.max(Math.floor((middle - half) / scene.cell_size), 0);
      return [from, Math.min(Math.ceil((middle + half) / scene.cell_size), count) - from];
    };
    const [x, width] = span(this.x - scene.min_x, this.width, scene.cells_x);
    const [z, depth] = span(this.z - scene.min_z, this.height, scene.cells_z);
    return width > 0 && depth > 0 ? { x, z, width, depth } : null;
  }

  /** Clears a canvas that covers the map, and gives a pen in CSS pixels. @param {string} id */
  begin(id) {
    const canvas = byId(id, HTMLCanvasElement);
    const [width, height] = [this.width, this.height].map((px) =>
      Math.round(px * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const pen = penOf(canvas);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    return pen;
  }
}

export class Stage {
  camera = new Camera();
  // The camera glides instead of Leaflet's panes, so the canvases stay sharp and in step.
  map = L.map("map", {
    crs: L.CRS.Simple,
    zoomAnimation: false,
    zoomSnap: 0,
    wheelPxPerZoomLevel: 70,
    zoomControl: false,
    attributionControl: false,
    center: [0, 0],
    zoom: 0,
  });
  #glide = { x: 0, z: 0, scale: 1, startMs: -Infinity };
  #tooltip = L.tooltip({ direction: "top", offset: [0, -6], opacity: 1 });
  #tooltipText = make("div", {});
  #address;
  /** The last place that the map itself put in the address. @type {unknown} */
  #written;
  #settling = 0;
  #size = "";

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    L.control.scale({ imperial: false, maxWidth: 140 }).addTo(this.map);
    L.control.zoom({ position: "bottomright" }).addTo(this.map);
    this.#tooltip.setContent(this.#tooltipText);
    this.map.on("zoom", () => this.glide());
    new ResizeObserver(() => this.map.invalidateSize()).observe(byId("map"));
  }

  /** Keeps the map where the address says, until the signal. @param {Scene} scene @param {AbortSignal} signal */
  enter(scene, signal) {
    const corner = L.latLng(scene.min_z, scene.min_x);
    const bounds = L.latLngBounds(corner, [corner.lat + scene.depth, corner.lng + scene.width]);
    // The whole scene is fitted beside the switches, while they are open.
    const coveredPx = () =>
      byId("layers", HTMLDetailsElement).open && innerWidth > 760
        ? byId("layers").offsetWidth + 12
        : 0;
    const fitting = () => {
      const size = this.map.invalidateSize().getSize();
      return Math.log2(0.94 * Math.min((size.x - coveredPx()) / scene.width, size.y / scene.depth));
    };
    this.map.options.minZoom = fitting() - 1.5;
    this.map.options.maxZoom = Math.max(Math.log2(LARGEST_CELL_PX / scene.cell_size), fitting());
    // Until there is a scene the map's place means nothing, and must not replace the address's.
    const settle = () => (this.#settling ||= setTimeout(() => this.#write(), SETTLE_MS));
    this.map.on("moveend", settle);
    signal.addEventListener("abort", () => {
      this.map.off("moveend", settle);
      clearTimeout(this.#settling);
    });
    this.#written = undefined;
    this.#address.watch(
      (view) => view.at,
      (_, { at }) => {
        if (at !== this.#written) {
          this.#written = undefined;
          this.glide();
          const [x, z, zoom] = at ?? [
            bounds.getCenter().lng - coveredPx() / 2 / 2 ** fitting(),
            bounds.getCenter().lat,
            fitting(),
          ];
          this.map.setView([z, x], zoom, { animate: false });
          clearTimeout(this.#settling);
          this.#settling = 0;
        }
      },
      signal,
    );
    this.#glide.startMs = -Infinity;
    this.aim(performance.now(), null);
  }

  /** Has the camera ease from where it is to wherever it is sent next. */
  glide() {
    const { x, z, scale } = this.camera;
    this.#glide = { x, z, scale, startMs: performance.now() };
  }

  /** Moves the camera for this frame, and says whether it has moved. @param {number} nowMs @param {Point | null} focus */
  aim(nowMs, focus) {
    const { camera, map } = this;
    const { x: width, y: height } = map.getSize();
    const goal = focus ?? { x: map.getCenter().lng, z: map.getCenter().lat };
    if (focus && map.distance(map.getCenter(), [focus.z, focus.x]) * camera.scale > 2) {
      map.panTo([focus.z, focus.x], { animate: false });
    }
    const from = this.#glide;
    const rest = (1 - Math.min(Math.max((nowMs - from.startMs) / GLIDE_MS, 0), 1)) ** 3;
    // Easing metres to the pixel, as the middle is eased, holds the point under the wheel still.
    const scale = 1 / (rest / from.scale + (1 - rest) / 2 ** map.getZoom());
    const x = goal.x + (from.x - goal.x) * rest;
    const z = goal.z + (from.z - goal.z) * rest;
    const size = [width, height, devicePixelRatio].join();
    const hasMoved =
      x !== camera.x || z !== camera.z || scale !== camera.scale || size !== this.#size;
    Object.assign(camera, { x, z, scale, width, height });
    this.#size = size;
    return hasMoved;
  }

  /** @param {(Point & {text: string}) | null} label */
  showTooltip(label) {
    if (label === null) {
      this.#tooltip.remove();
    } else {
      // Leaflet would take a string as HTML, so it is only ever given this element.
      this.#tooltipText.textContent = label.text;
      this.#tooltip.setLatLng([label.z, label.x]).addTo(this.map).update();
    }
  }

  #write() {
    const { lng: x, lat: z } = this.map.getCenter();
    const { follow, at: old } = this.#address.view;
    this.#settling = 0;
    // A follower moves all the time, and browsers ration changes to the address.
    if (!follow || old?.[2] !== this.map.getZoom()) {
      /** @type {[number, number, number]} */
      const at = [x, z, this.map.getZoom()];
      this.#written = at;
      this.#address.amend({ at });
    }
  }
}
