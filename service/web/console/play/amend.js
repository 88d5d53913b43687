// Correcting one entry. The GM always sees what would come of it before it is done.

/** @import {Play, Session} from "../api/session.js" */
import { board, namedIn } from "../boards/index.js";
import { Draft } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { readSchemas } from "../forms/schema.js";
import { dialog, field, fold, form, select, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { numbersIn } from "../ui/typed.js";
import { listed } from "../ui/words.js";
import { lines } from "./log.js";
import { quoted, rollsOf } from "./rulings.js";

const STOPPED = {
  fresh_dice: "The preview stops here, where new dice would be rolled.",
  secrets: "The preview stops here, since the rest depends on secrets.",
};

/**
 * @param {Session} session @param {Element} near @param {Api.Entry} entry
 * @param {{dispute?: number, roll?: string | null}} [about]
 */
export async function amend(session, near, entry, { dispute, roll } = {}) {
  const { conflict } = /** @type {Play} */ (session.play);
  const [request, dice] = [await requestFields(session, conflict, entry), diceFields(conflict, entry, roll ?? null)];
  const [reason, preview, confirm] = [
    textBox({ required: true, autofocus: true }),
    h("div", { role: "status" }),
    submit("Preview"),
  ];
  /** The preview on screen: what it is of, and the version that it was made at. @type {[string, number] | null} */
  let previewed = null;

  /** @param {Api.AmendmentResult | null} result */
  function show(result, correction = "") {
    previewed = result && [correction, result.version];
    confirm.textContent = result ? "Amend the entry" : "Preview";
    fill(preview, result && outcome(session, result));
    if (result) confirm.scrollIntoView({ block: "nearest" });
  }

  dialog(near, `Amend entry ${entry.version}`, (close) => {
    async function send() {
      const correction = { ...request.value(), ...dice.value() };
      const expected_version = previewed?.[0] === JSON.stringify(correction) ? previewed[1] : null;
      const body = { version: entry.version, reason: reason.value, dispute, ...correction };
      show(null);
      const result = await session.client.call(
        "POST /v1/conflicts/{id}/amendments",
        { id: conflict.id },
        { ...body, expected_version, preview: !expected_version },
      );
      if (!expected_version) return show(result, JSON.stringify(correction));
      close();
      await session.lookAt(null);
    }
    const changes = h("div.stack", { oninput: () => show(null) }, dice.node, request.node);
    return form(send, quoted(entry), field("Reason", reason), changes, preview, h("div.actions", confirm));
  });
}

/**
 * The entry's command or setup, if the GM may see it.
 * @param {Session} session @param {Api.Conflict} conflict @param {Api.Entry} entry
 */
async function requestFields(session, conflict, { events: [first] }) {
  if (first.type !== "requested")
    return { node: h("p.hint", "This move was made in secret, so only its dice can be changed."), value: () => ({}) };
  const schemas = await readSchemas(session.client);
  const { command } = first;
  const [key, schema, sent] =
    command.type === "open"
      ? ["setup", schemas.setup(conflict.ruleset), command.setup]
      : ["command", schemas.command(command.type), command];
  const draft = new Draft(schema, structuredClone(sent));
  draft.own().forEach(({ value }) => draft.pinned.add(value));
  if (key === "command") draft.others = namedIn(conflict);
  const untouched = JSON.stringify(draft.value);
  return {
    node: fold(key === "setup" ? "Change the setup" : "Change the move", "request", editor(draft).node),
    value: () => (JSON.stringify(draft.value) === untouched ? {} : { [key]: draft.finished().value }),
  };
}

/** @param {Api.Conflict} conflict @param {Api.Entry} entry @param {string | null} roll */
function diceFields(conflict, entry, roll) {
  /** @type {["keep" | "reroll" | "type", string][]} */
  const ways = [
    ["keep", "Keep them"],
    ["reroll", "Roll them again"],
    ["type", "Type in the right faces"],
  ];
  const [rolls, faces] = [rollsOf(conflict, entry), textBox()];
  let way = ways[0][0];
  const [typed, which] = [
    field("Faces", faces),
    field(
      "Which roll",
      select([[null, "All of them"], ...rolls], roll, (name) => (roll = name)),
    ),
  ];
  /** @param {(typeof ways)[number][0]} chosen */
  function choose(chosen) {
    way = chosen;
    [typed.hidden, faces.required, which.hidden] = [way !== "type", way === "type", way === "keep" || rolls.length < 2];
  }
  choose(way);
  return {
    node: h("div.fields", field("The dice", select(ways, way, choose)), which, typed),
    value: () => ({
      dice: /** @type {"keep" | "reroll"} */ (way === "reroll" ? way : "keep"),
      roll: way === "keep" ? null : roll,
      faces: way === "type" ? numbersIn(faces.value) : [],
    }),
  };
}

/** @param {Session} session @param {Api.AmendmentResult} result */
function outcome(session, { events, kept, dropped, pending, stopped, conflict }) {
  const entries = (/** @type {number[]} */ versions) =>
    `${versions.length > 1 ? "entries" : "entry"} ${listed(versions)}`;
  return h(
    "div.preview",
    h("h3", "What would happen"),
    h("div.lines", lines(events)),
    kept.length > 0 && h("p", h("span.tag.good", "Kept"), ` Later play stands: ${entries(kept)}.`),
    dropped.map(({ version, reason }) => h("p", h("span.tag.bad", "Dropped"), ` Entry ${version}: ${reason}`)),
    stopped && h("p.hint", STOPPED[stopped], pending.length > 0 && ` Still to be judged: ${entries(pending)}.`),
    !stopped && fold("The board afterwards", "board", board(session, conflict)),
  );
}
