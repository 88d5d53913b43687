// A sentence of help beside whatever is pointed at, focused or tapped.

import { fill, h } from "./dom.js";

const GAP = 8;

/** @template {HTMLElement} E @param {E} element @param {string | null | undefined} term @param {string} [help] */
export function explained(element, term, help) {
  if (!help) return element;
  Object.assign(element.dataset, { help, term: term ?? "" });
  return Object.assign(element, { tabIndex: 0, ariaDescription: help });
}

/** Shows the help of everything that is `explained` within a root, dialogs included. @param {ShadowRoot} root */
export function offerHelp(root) {
  const tip = h("div.tip", { popover: "manual", role: "tooltip" });
  /** @type {HTMLElement | null} */
  let subject = null;

  /** @param {HTMLElement | null} element */
  function show(element) {
    if (element === subject) return;
    subject = element;
    tip.remove();
    if (!element) return;
    fill(tip, element.dataset.term && h("strong", element.dataset.term), element.dataset.help);
    root.append(tip);
    tip.showPopover();
    follow(element);
  }

  /** Its subject may scroll, or be redrawn. @param {HTMLElement} element */
  function follow(element) {
    if (element !== subject) return;
    if (!element.checkVisibility()) return show(null);
    placeBeside(tip, element);
    element.ownerDocument.defaultView?.requestAnimationFrame(() => follow(element));
  }

  /** @param {string} type @param {(event: any, near: HTMLElement | null) => unknown} listener */
  const on = (type, listener) =>
    root.addEventListener(type, (/** @type {any} */ event) => listener(event, event.target.closest?.("[data-help]")), {
      capture: true,
    });
  on("pointerover", (event, near) => event.pointerType === "touch" || show(near));
  on("pointerout", (event) => event.pointerType === "touch" || event.relatedTarget || show(null));
  // A button does something when it is tapped, and that takes the place of its help.
  on("click", (_, near) => show(near?.localName === "button" ? null : near));
  on("focusin", (event, near) => event.target.matches(":focus-visible") && show(near));
  on("focusout", (_, near) => near === subject && show(null));
  on("keydown", (event) => event.key === "Escape" && show(null));
  on("touchmove", () => show(null));
}

/** Above if there is room, and within the window. @param {HTMLElement} tip @param {HTMLElement} element */
function placeBeside(tip, element) {
  const [{ top, bottom, left, width }, own] = [element.getBoundingClientRect(), tip.getBoundingClientRect()];
  const furthest = element.ownerDocument.documentElement.clientWidth - own.width - GAP;
  tip.style.left = `${Math.max(Math.min(left + (width - own.width) / 2, furthest), GAP)}px`;
  tip.style.top = `${top > own.height + 2 * GAP ? top - own.height - GAP : bottom + GAP}px`;
}
