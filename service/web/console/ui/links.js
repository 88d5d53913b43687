// Handing someone a link that signs them in.

import { button, dialog, field, textBox } from "./controls.js";
import { h } from "./dom.js";

const THIS_MACHINE = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const THIS_NETWORK = /^((10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|.*\.local)$/;

/** @param {Element} near @param {string} title @param {string} link @param {string} advice */
export function showLink(near, title, link, advice) {
  const box = textBox({ value: link, readonly: true, onfocus: () => box.select() });
  const copy = (/** @type {HTMLElement} */ pressed) => {
    box.select();
    // A page served over plain HTTP, or in a frame, has no `navigator.clipboard`.
    if (box.ownerDocument.execCommand("copy")) pressed.textContent = "Copied";
  };
  dialog(near, title, (close) => [
    h("p", advice),
    field("Link", box),
    reach(new URL(link).hostname),
    h("div.actions", button("Copy link", copy, { class: "primary" }), button("Done", close)),
  ]);
}

/** @param {string} host */
function reach(host) {
  const limit = THIS_MACHINE.test(host) ? "on this computer" : THIS_NETWORK.test(host) && "on your own network";
  const remedy = [
    " To let others in, start Moot with ",
    h("code", "--public-url"),
    " and an address that they can reach.",
  ];
  return limit && h("p.notice", h("strong", `This link works only ${limit}.`), remedy, " The GM's guide shows how.");
}
