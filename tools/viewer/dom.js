// Elements and words. Strings become text nodes here, and nothing in the viewer parses HTML.

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) {
    throw new Error(`the page has no #${id} of that kind`);
  }
  return /** @type {Kind} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Leaves the element alone if it has these children already, so that focus, a selection and an open
 * menu outlast a poll.
 * @param {HTMLElement} element @param {Node[]} children
 */
export function fill(element, children) {
  const old = element.childNodes;
  if (
    old.length !== children.length ||
    children.some((child, i) => !child.isEqualNode(old.item(i)))
  ) {
    element.replaceChildren(...children);
  }
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {string} colour */
export function swatch(colour) {
  const element = make("i", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/** @param {string} text */
export const hint = (text) => make("p", { className: "hint" }, text);

/** @param {Record<string, string>} values */
export function figures(values) {
  const pairs = Object.entries(values).map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value)),
  );
  return make("dl", { className: "figures" }, ...pairs);
}

let noticeTimer = 0;

/** Shows a line over the map, for a while. @param {string} text */
export function notify(text, lifeMs = 6000) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  if (lifeMs < Infinity) {
    noticeTimer = setTimeout(() => (byId("notice").textContent = ""), lifeMs);
  }
}

/** The daemon's messages are clauses. @param {string} clause */
export const sentence = (clause) =>
  clause && `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} number */
export const whole = (number) => WHOLE.format(number);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Rounded down, so that 100% means all. @param {number} share */
export const percent = (share) =>
  share > 0 && share < 0.001 ? "<0.1%" : `${Math.floor(share * 1000 + 1e-9) / 10}%`;

/** @param {number} ms */
export function duration(ms) {
  /** @type {[string, number][]} */
  const units = [
    ["d", 86_400_000],
    ["h", 3_600_000],
    ["m", 60_000],
  ];
  const [unit, size] = units.find(([, size]) => ms >= size) ?? ["s", 1000];
  return `${Math.floor(Math.max(ms, 0) / size)}${unit}`;
}
