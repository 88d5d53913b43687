// What one plain value of a schema asks its control for.

/** @import {Wanted} from "../ui/inputs.js" */
/** @import {Place} from "./fields.js" */
import { control } from "../ui/inputs.js";
import { label } from "../ui/words.js";

/** @param {Place} place */
export function input(place) {
  const { schema, value, set, path, required } = place;
  const emptied = schema.nullable ? null : schema.kind === "string" ? "" : required ? null : undefined;
  const props = { "data-key": path, "data-field": path, "aria-description": about(place) || null };
  return control(wanted(place), value, (typed) => set(typed ?? emptied), props);
}

/** @param {Place} place @returns {Wanted} */
function wanted(place) {
  const { kind, json, nullable } = place.schema;
  if (kind === "boolean") return { type: "bool" };
  if (kind === "array") return { type: "ints" };
  if (kind === "string") return { type: "text", required: !nullable && json.minLength > 0, max: json.maxLength };
  if (kind === "number")
    return {
      type: "int",
      required: place.required && !nullable,
      min: json.minimum,
      max: json.maximum,
      blank: json.default,
    };
  const optional = nullable || (!place.required && !("default" in json));
  return { type: "choice", required: !optional, options: optionsOf(place), blank: optional ? "Not set" : null };
}

/**
 * What a choice or a reference can be.
 * @param {Pick<Place, "schema" | "draft" | "name">} place @returns {[any, string][]}
 */
export function optionsOf({ schema, draft, name }) {
  if (schema.kind === "enum") return schema.json.enum.map((/** @type {string} */ each) => [each, label(each)]);
  return draft.candidates(name).map((each) => [each.id, each.name || "(unnamed)"]);
}

/** @param {Pick<Place, "schema" | "name">} place */
export const titleOf = ({ schema, name }) => schema.json.title ?? label(name);

/** Its description, with titles in place of the field names that it quotes. @param {Pick<Place, "schema" | "name"> & Partial<Place>} place */
export function about(place) {
  const { json, fields, kind } = place.schema;
  const term = kind === "number" && place.draft?.glossary.get(titleOf(place).toLowerCase());
  const titled = (/** @type {string} */ _, /** @type {string} */ name) =>
    `“${fields[name]?.json.title ?? label(name)}”`;
  return String(json.description ?? (term || "")).replace(/`(\w+)`/g, titled);
}
