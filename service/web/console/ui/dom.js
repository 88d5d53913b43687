// Building elements. A string only ever becomes a text node or an attribute, so users' text is never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */
/**
 * @template {string} S
 * @typedef {(HTMLElementTagNameMap & Record<string, HTMLElement>)[S extends `${infer T}.${string}` ? T : S]} Tagged
 */

/**
 * `h("p.hint", {title: "…"}, "text")`. Props are attributes, `on…` listeners or `--custom` CSS properties.
 * @template {string} S
 * @param {S} selector @param {Props | Child} [props] @param {Child[]} children
 * @returns {Tagged<S>}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const hasProps = props?.constructor === Object;
  element.append(...nodes(hasProps ? children : [/** @type {Child} */ (props), ...children]));
  assign(element, hasProps ? /** @type {Props} */ (props) : {});
  if (classes.length) element.classList.add(...classes);
  return /** @type {Tagged<S>} */ (element);
}

/** @param {string} tag @param {Props} props @param {Child[]} children */
export function svg(tag, props, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...nodes(children));
  assign(element, props);
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Props} props */
function assign(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value == null) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @param {Child[]} children */
function nodes(children) {
  const present = children.flat(3).filter((each) => each !== false && each !== "" && each != null);
  return present.map((each) => (each && typeof each === "object" ? each : String(each)));
}

/**
 * Redraws a region. Elements with a `data-key` keep the focus and the caret, and stay unfolded.
 * @param {Element} region @param {Child[]} children
 */
export function fill(region, ...children) {
  const keyed = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...region.querySelectorAll(`${selector}[data-key]`)]);
  const active = /** @type {Document} */ (region.getRootNode()).activeElement;
  const focused = region.contains(active) ? /** @type {HTMLElement} */ (active) : null;
  const unfolded = keyed("details[open]").map((each) => each.dataset.key);
  region.replaceChildren(...nodes(children));
  for (const each of keyed("details")) if (unfolded.includes(each.dataset.key)) each.setAttribute("open", "");
  const heir = focused?.isConnected ? focused : focused && keyed("").find((e) => e.dataset.key === focused.dataset.key);
  heir?.focus({ preventScroll: true });
  if (heir instanceof HTMLInputElement && heir.type === "text" && focused instanceof HTMLInputElement)
    heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/**
 * Gives a function that redraws a region, but only if the facts that it shows have changed.
 * @param {Element} region
 * @returns {(facts: unknown, draw: () => Child) => void}
 */
export function painter(region) {
  let painted = "";
  return (facts, draw) => {
    if (painted !== (painted = JSON.stringify(facts))) fill(region, draw());
  };
}
