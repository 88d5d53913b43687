// What the pages beside the lobby have in common.

/** @import {Child} from "../ui/dom.js" */
import { h } from "../ui/dom.js";

/** @param {string | undefined} eyebrow @param {Child} title @param {Child[]} buttons */
export const pageTitle = (eyebrow, title, ...buttons) =>
  h(
    "header.title",
    h("div.grow", h("p.eyebrow", eyebrow), h("h1", { tabindex: -1 }, title)),
    h("div.buttons", ...buttons),
  );
