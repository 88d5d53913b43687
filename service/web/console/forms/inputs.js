// The control for one plain value of a form.

/** @import {Place} from "./fields.js" */
import { select, textBox } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { numbersIn } from "../ui/typed.js";
import { label } from "../ui/words.js";

/** @param {Place} place @returns {HTMLElement} */
export function input(place) {
  const { schema, value, set, path, required } = place;
  const { kind, json, nullable } = schema;
  const props = { "data-key": path, required: required && !nullable };
  if (kind === "enum" || kind === "id") return choice(place);
  if (kind === "array") return numberRow(place);
  if (kind === "boolean")
    return h("input", { type: "checkbox", checked: value, "data-key": path, oninput: (e) => set(e.target.checked) });
  if (kind === "number") {
    const oninput = (/** @type {any} */ { target }) =>
      set(target.value ? target.valueAsNumber : nullable ? null : undefined);
    return h("input", {
      ...props,
      type: "number",
      value,
      min: json.minimum,
      max: json.maximum,
      placeholder: json.default,
      oninput,
    });
  }
  const oninput = (/** @type {any} */ { target }) => set(target.value || (nullable ? null : ""));
  const needed = !nullable && json.minLength > 0;
  return textBox({
    ...props,
    value,
    maxlength: json.maxLength,
    required: needed,
    pattern: needed && ".*\\S.*",
    oninput,
  });
}

/**
 * What a choice or a reference can be.
 * @param {Pick<Place, "schema" | "draft" | "name">} place @returns {[any, string][]}
 */
export function optionsOf({ schema, draft, name }) {
  if (schema.kind === "enum") return schema.json.enum.map((/** @type {string} */ each) => [each, label(each)]);
  return draft.candidates(name).map((each) => [each.id, each.name || "(unnamed)"]);
}

/** @param {Place} place */
function choice(place) {
  const { schema, value, set, path, draft } = place;
  const options = optionsOf(place);
  const known = options.some(([each]) => each === value);
  if (!known && value != null && draft.others.length) options.push([value, label(value)]);
  else if (!known || schema.nullable) options.unshift([null, schema.nullable ? "Not set" : "Choose…"]);
  const element = select(options, value ?? null, set, { "data-key": path, required: !schema.nullable });
  if (options[0][0] === null) element.options[0].value = "";
  return element;
}

/** @param {Place} place */
function numberRow({ value, set, path }) {
  const box = textBox({ value: value?.join(" "), "data-key": path });
  box.oninput = () => {
    try {
      set(numbersIn(box.value));
      box.setCustomValidity("");
    } catch (error) {
      box.setCustomValidity(/** @type {Error} */ (error).message);
    }
  };
  return box;
}

/** @param {string} text @param {() => void} onclick @param {string} key */
export const adder = (text, onclick, key) => h("button.quiet.add", { type: "button", onclick, "data-key": key }, text);

/** @param {string} what @param {() => void} onclick */
export const remover = (what, onclick) =>
  h("button.quiet.remove", { type: "button", "aria-label": `Remove ${what}`, onclick }, "×");
