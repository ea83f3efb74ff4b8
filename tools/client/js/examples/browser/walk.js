// A player that reports its own positions, and draws the fog that the daemon signs.
import { FogClient } from "fogd-client";

/**
 * @typedef {{ scene: string, x: number, z: number, speed: number }} Start
 * @typedef {{ url: string, key: string, token: string, character: string, report: Start }} Login
 * @returns {Promise<Login>}
 */
const logIn = () => fetch("/login").then((response) => response.json());

/** @type {(id: string, text: string) => void} */
const say = (id, text) => document.getElementById(id)?.replaceChildren(text);

const PIXELS_PER_METRE = 2;
const { url, key, character, report: start } = await logIn();
const { scene } = start;
const player = { x: start.x, z: start.z };

const token = async () => (await logIn()).token;
const fog = new FogClient({ url, keys: [key], token, stream: "walk" });
fog.on("connected", () => say("notice", ""));
fog.on("disconnected", (error) => say("notice", `Reconnecting: ${error.message}`));
fog.on("corrected", ({ x, z }) => {
  Object.assign(player, { x, z });
  say("notice", "Too far: fogd moved you back.");
});
const reporting = setInterval(() => fog.report({ character, scene, ...player }), 100);
fog.on("ended", (error) => {
  clearInterval(reporting);
  say("notice", error.message);
});
const { map } = fog.subscribe({ character, scene });

const held = new Set();
addEventListener("keydown", ({ code }) => {
  held.add(code);
  player.x += code === "KeyJ" ? 5000 : 0;
});
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());

/** @param {number} seconds */
function move(seconds) {
  const pressed = (/** @type {string[]} */ ...codes) => Number(codes.some((c) => held.has(c)));
  const east = pressed("ArrowRight", "KeyD") - pressed("ArrowLeft", "KeyA");
  const north = pressed("ArrowUp", "KeyW") - pressed("ArrowDown", "KeyS");
  const metres = (start.speed * seconds) / (Math.hypot(east, north) || 1);
  player.x += east * metres;
  player.z += north * metres;
}

// One pixel a cell, whose alpha is the cell's fog. Only what has changed is uploaded.
const veil = document.createElement("canvas");

/** @param {import("fogd-client").MapInfo} info */
function updateVeil({ cellsX, cellsZ, xp, tier, exploredFraction }) {
  say("status", `${xp} XP · tier ${tier} · ${(100 * exploredFraction).toFixed(2)}% explored`);
  if (veil.width !== cellsX || veil.height !== cellsZ) {
    Object.assign(veil, { width: cellsX, height: cellsZ });
  }
  const rect = map.dirty;
  if (rect !== undefined) {
    const image = new ImageData(rect.width, rect.depth);
    map.copyCells(rect).forEach((cell, i) => image.data.set([24, 30, 40, cell], 4 * i));
    veil.getContext("2d")?.putImageData(image, rect.x, rect.z);
    map.clearDirty();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("fogd-client").MapInfo} info
 */
function draw(pen, { minX, minZ, cellsX, cellsZ, cellSize }) {
  const { width, height } = pen.canvas;
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(PIXELS_PER_METRE, 0, 0, -PIXELS_PER_METRE, width / 2, height / 2); // +Z is up.
  pen.translate(-player.x, -player.z);

  const [field, across, along] = [5 * cellSize, cellsX * cellSize, cellsZ * cellSize];
  pen.fillStyle = "#6fa35a";
  pen.fillRect(minX, minZ, across, along);
  pen.fillStyle = "#86b86a";
  for (let i = 0; (i + 1) * field <= across; i += 2) {
    pen.fillRect(minX + i * field, minZ, field, along);
  }
  pen.fillStyle = "#e8d9a044";
  for (let j = 0; (j + 1) * field <= along; j += 2) {
    pen.fillRect(minX, minZ + j * field, across, field);
  }
  pen.drawImage(veil, minX, minZ, across, along);

  pen.fillStyle = "#c2272d";
  pen.beginPath();
  pen.arc(player.x, player.z, 3, 0, 2 * Math.PI);
  pen.fill();
}

const pen = document.querySelector("canvas")?.getContext("2d");
let lastMs = performance.now();
requestAnimationFrame(function frame(nowMs) {
  move(Math.min((nowMs - lastMs) / 1000, 0.25));
  lastMs = nowMs;
  if (pen && map.info) {
    updateVeil(map.info);
    draw(pen, map.info);
  }
  requestAnimationFrame(frame);
});
