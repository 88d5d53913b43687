// Dice and cards.

/** @import {Child} from "./dom.js" */
import { h, svg } from "./dom.js";

/** Each die's outline, and then its facets. @type {Record<number, [string, string?]>} */
const SHAPES = {
  4: ["M16 2 31 28H1Z"],
  6: ["M8 3h16a5 5 0 0 1 5 5v16a5 5 0 0 1-5 5H8a5 5 0 0 1-5-5V8a5 5 0 0 1 5-5Z"],
  8: ["M16 1 31 16 16 31 1 16Z"],
  10: ["M16 1 30 12v9L16 31 2 21v-9Z", "M16 1 26 21 16 26 6 21ZM2 21h4M26 21h4M16 26v5"],
  12: ["M16 1 31 12 25 30H7L1 12Z"],
  20: ["M16 1 29.5 8.5v15L16 31 2.5 23.5v-15Z", "M16 4 28 23H4Z"],
};

/** With no face it is a die that has yet to be rolled. @param {number} sides @param {number | string} [face] */
export function die(sides, face = "", kind = "") {
  const [outline, facets] = SHAPES[sides === 100 ? 10 : sides] ?? SHAPES[6];
  return svg(
    "svg",
    { class: `die ${kind}`, viewBox: "0 0 32 32", "aria-hidden": "true" },
    svg("path", { d: outline }),
    facets && svg("path", { d: facets, class: "facets" }),
    svg("text", { x: 16, y: sides === 4 ? 24 : 21, class: `${face}`.length > 2 && "long" }, face),
  );
}

/**
 * Against a target, the faces that count stand out. Without one, those that do not count fade.
 * @param {{sides: number, faces: readonly number[], counted?: readonly number[] | null, target?: number | null, labels?: readonly string[]}} roll
 */
export function dice({ sides, faces, counted, target, labels }) {
  const marks = faces.map((face) => labels?.[face - 1] ?? face);
  const kind = (/** @type {number} */ at) =>
    target != null ? (counted?.includes(at) ? "hit" : "") : counted && !counted.includes(at) ? "dropped" : "";
  const row = marks.map((mark, at) => die(sides, mark, kind(at)));
  return h("span.dice", { role: "img", "aria-label": `d${sides}: ${marks.join(", ")}` }, row);
}

/** @param {Child} face @param {string} [kind] */
export const card = (face, kind = "") => h("span.playing-card", { class: kind }, face);

export const cardBack = (what = "A face-down card") => h("span.playing-card.back", { role: "img", "aria-label": what });

/** A ring of stones around a die. */
export function emblem() {
  const stones = Array.from({ length: 8 }, (_, n) =>
    svg("circle", { cx: 16, cy: 3, r: 2.4, transform: `rotate(${n * 45} 16 16)` }),
  );
  const centre = svg("path", { d: "M16 8.5 22.5 12.25v7.5L16 23.5 9.5 19.75v-7.5Z", class: "centre" });
  return svg("svg", { class: "emblem", viewBox: "0 0 32 32", "aria-hidden": "true" }, stones, centre);
}
