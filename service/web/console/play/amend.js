// Correcting one entry. The GM always sees what would come of it before it is done.

/** @import {Play, Session} from "../api/session.js" */
/** @import {About} from "./rulings.js" */
import { Problem } from "../api/client.js";
import { Draft } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { readSchemas } from "../forms/schema.js";
import { dialog, field, fold, form, select, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { asMarked, facesIn, numbersIn } from "../ui/typed.js";
import { listed } from "../ui/words.js";
import { lines, quoted, rolledIn, rollsOf } from "./lines.js";
import { namedIn } from "./named.js";

const ROUTE = "POST /v1/conflicts/{id}/amendments";
/** No amendment changes who acted, or who may see a roll. */
const FIXED = ["actor", "visibility"];
const STOPPED = {
  fresh_dice: "The preview stops here, where new dice would be rolled.",
  secrets: "The preview stops here, since the rest depends on secrets.",
};

/** @param {Session} session @param {Element} near @param {Api.Entry} entry @param {About} [about] */
export async function amend(session, near, entry, { dispute, roll } = {}) {
  const { conflict } = /** @type {Play} */ (session.play);
  const { id } = conflict;
  const [request, dice] = [await requestFields(session, conflict, entry), diceFields(conflict, entry, roll ?? null)];
  const reason = textBox({ required: true, autofocus: true, "data-field": "reason" });
  const [preview, confirm] = [h("div", { role: "status" }), submit("Preview")];
  /** The preview on screen: what it is of, and the version that it was made at. @type {[string, number] | null} */
  let previewed = null;

  /** @param {Api.AmendmentResult | null} result @param {string} [correction] @param {string} [warning] */
  function show(result, correction = "", warning) {
    previewed = result && [correction, result.version];
    confirm.textContent = result ? "Amend the entry" : "Preview";
    fill(preview, result && outcome(result, warning));
    if (result) confirm.scrollIntoView({ block: "nearest" });
  }

  dialog(near, `Amend entry ${entry.version}`, (close) => {
    async function send() {
      const correction = { ...request.value(), ...dice.value() };
      const body = { version: entry.version, reason: reason.value, dispute, ...correction };
      /** @param {string} [warning] */
      const foresee = async (warning) =>
        show(await session.client.call(ROUTE, { id }, { ...body, preview: true }), JSON.stringify(correction), warning);
      if (previewed?.[0] !== JSON.stringify(correction)) return foresee();
      try {
        await session.write(ROUTE, { ...body, expected_version: previewed[1] }, { id, stored: close });
      } catch (error) {
        if (!(error instanceof Problem && error.code === "stale_version")) throw error;
        return foresee("Play has gone on since the last preview, so nothing was amended. This one is up to date.");
      }
      if (session.at) await session.lookAt(null);
    }
    const changes = h("div.stack", { oninput: () => show(null) }, request.node, dice.node);
    return form(send, quoted(entry), field("Reason", reason), changes, preview, h("div.actions", confirm));
  });
}

/**
 * The entry's command or setup, if the GM may see it.
 * @param {Session} session @param {Api.ConflictHeader} conflict @param {Api.Entry} entry
 */
async function requestFields(session, conflict, { events: [first] }) {
  if (first.type !== "requested")
    return { node: h("p.hint", "This move was made in secret, so only its dice can be changed."), value: () => ({}) };
  const [schemas, others] = await Promise.all([readSchemas(session.client), namedIn(session)]);
  const { command } = first;
  const [key, schema, sent] =
    command.type === "open"
      ? ["setup", schemas.setup(conflict.ruleset), command.setup]
      : ["command", changeable(schemas.command(command.type), command, others), command];
  const draft = new Draft(schema, structuredClone(sent));
  if (key === "command") {
    draft.others = others;
    for (const name of Object.keys(schema.fields)) draft.usual.add(`${schema.type}.${name}`);
  }
  const [untouched, fields] = [JSON.stringify(draft.value), editor(draft, key).node];
  const heading = key === "setup" ? "Change the setup" : "Change the move";
  const node = command.type === "roll" ? fields : fold(heading, "request", fields);
  node.hidden = !fields.querySelector("input, select, button");
  const value = () =>
    JSON.stringify(draft.value) === untouched ? {} : { [key]: { ...sent, ...draft.finished().value } };
  return { node, value };
}

/**
 * A command's schema without what is fixed, and without ids that have no name to show.
 * @param {import("../forms/schema.js").Schema} schema @param {any} command @param {{id: string}[]} named
 */
function changeable(schema, command, named) {
  const isNameless = (/** @type {unknown} */ value) => value != null && !named.some(({ id }) => id === value);
  const fields = Object.entries(schema.fields).filter(
    ([name, { kind, json }]) =>
      !FIXED.includes(name) && !json["x-opaque"] && !(kind === "id" && isNameless(command[name])),
  );
  const required = schema.json.required?.filter((/** @type {string} */ name) => fields.some(([kept]) => kept === name));
  return { ...schema, fields: Object.fromEntries(fields), json: { ...schema.json, required } };
}

/** @param {Api.ConflictHeader} conflict @param {Api.Entry} entry @param {string | null} roll */
function diceFields(conflict, entry, roll) {
  /** @type {["keep" | "reroll" | "type", string][]} */
  const ways = [
    ["keep", "Keep them"],
    ["reroll", "Roll them again"],
    ["type", "Type in the right faces"],
  ];
  const [rolls, faces] = [rollsOf(conflict, entry), textBox({ dir: "ltr", "data-field": "faces" })];
  let way = ways[0][0];
  const typed = field("Faces", faces);
  const which = field(
    "Which roll",
    select([[null, "All of them"], ...rolls], roll, (name) => (roll = name)),
  );
  /** @param {(typeof ways)[number][0]} chosen */
  function choose(chosen) {
    way = chosen;
    [typed.hidden, faces.required, which.hidden] = [way !== "type", way === "type", way === "keep" || rolls.length < 2];
  }
  function typedFaces() {
    const replaced = rolledIn(entry.events).filter(({ name }) => !roll || name === roll);
    if (replaced[0]?.labels) return facesIn(faces.value, replaced[0]);
    const sides = replaced.flatMap((each) => each.faces.map(() => each.sides));
    return numbersIn(faces.value).map((face, at) => asMarked(face, sides[at] ?? replaced.at(-1)?.sides));
  }
  choose(way);
  return {
    node: h("div.fields", field("The dice", select(ways, way, choose)), which, typed),
    value: () => ({
      dice: /** @type {"keep" | "reroll"} */ (way === "reroll" ? way : "keep"),
      roll: way === "keep" ? null : roll,
      faces: way === "type" ? typedFaces() : [],
    }),
  };
}

/** A change of outcome comes first. @param {Api.AmendmentResult} result @param {string} [warning] */
function outcome({ events, kept, dropped, pending, stopped, changes, outcome_change, conflict }, warning) {
  const entries = (/** @type {number[]} */ versions) =>
    `${versions.length > 1 ? "entries" : "entry"} ${listed(versions)}`;
  const same = kept.filter((version) => !changes.some((each) => each.version === version));
  /** @param {string} tag @param {string} title @param {(string | null)[]} before @param {(string | null)[]} after */
  const change = (tag, title, before, after) =>
    h(
      "div.change",
      h("p", h("span.tag.bad", tag), " ", title),
      h(
        "dl",
        h("dt", "Before"),
        h(
          "dd",
          before.map((text) => h("p", text)),
        ),
        h("dt", "After"),
        h(
          "dd",
          after.map((text) => h("p", text)),
        ),
      ),
    );
  return h(
    "div.preview",
    h("h3", "What would happen"),
    warning && h("p.notice", warning),
    outcome_change && change("The outcome changes", "", [outcome_change.before], [outcome_change.after]),
    h("div.lines", lines(events)),
    changes.map(({ version, before, after }) =>
      change("Changed", `Entry ${version} comes out differently.`, before, after),
    ),
    same.length > 0 && h("p", h("span.tag.good", "Kept"), ` Later play comes out the same: ${entries(same)}.`),
    dropped.map(({ version, reason }) => h("p", h("span.tag.bad", "Dropped"), ` Entry ${version}: ${reason}`)),
    stopped && h("p.hint", STOPPED[stopped], pending.length > 0 && ` Still to be judged: ${entries(pending)}.`),
    !stopped && h("p.hint", `Afterwards: ${conflict.prompt}`),
  );
}
