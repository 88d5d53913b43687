// Bringing newcomers in: from the roster, as copies of a template, or typed afresh.

/** @import {Session} from "../api/session.js" */
/** @import {Recruit} from "../forms/roster.js" */
/** @import {Request} from "./own-dice.js" */
import { newId } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { Roster } from "../forms/roster.js";
import { filled, readSchemas } from "../forms/schema.js";
import { form, submit } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { bringIn, joining } from "./entrance.js";
import { namedIn } from "./named.js";

/**
 * A command brings in one participant. The form holds a list of them, and sends a command for each.
 * @param {Session} session @param {Api.ConflictHeader} conflict @param {Api.Move} move
 * @param {(request: Request) => unknown} send Sends the last, and closes the form.
 */
export async function joinForm(session, conflict, move, send) {
  const [roster, others] = await Promise.all([Roster.read(session, conflict.ruleset), namedIn(session)]);
  const command = (await readSchemas(session.client)).command(move.command.type);
  const { participant: _, ...shared } = command.fields;
  const { participant: usual, ...rest } = /** @type {any} */ (move.command);
  const list = roster.setup.fields.participants;
  const maxItems = list.json.maxItems - conflict.cast.length;
  const participants = { ...list, json: { title: "Who comes in", maxItems } };
  const schema = { ...command, fields: { participants, ...shared }, json: { required: ["participants"] } };
  const draft = roster.draft(schema, filled(schema, { ...rest, participants: [{ ...usual, id: newId(), name: "" }] }));
  draft.others = others;
  roster.attach(draft);
  // The picker goes above the cards, since most newcomers are on the roster.
  draft.additions.list = () => null;

  const [fields, picker] = [editor(draft, "command"), h("div")];
  const named = () => draft.value.participants.filter((/** @type {{name: string}} */ each) => each.name);
  /** @param {Recruit[]} recruits */
  function take(recruits) {
    draft.value.participants = [...named(), ...recruits.map((each) => roster.enlist(draft, each, usual))];
    fields.redraw();
  }
  function offer() {
    const room = maxItems - named().length;
    fill(picker, room > 0 && roster.picker([...others, ...draft.own()], room, take));
  }
  fields.node.addEventListener("input", ({ target }) => target === fields.node && offer());
  offer();

  async function join() {
    const { value, seats } = draft.finished();
    const { participants: sheets, ...rest } = value;
    if (!sheets.length) throw new Error("Choose or add somebody first.");
    for (const participant of sheets) {
      const request = joining({ ...rest, participant }, seats[participant.id]);
      if (participant === sheets.at(-1)) return send(request);
      if (!(await bringIn(session, conflict.id, node, request))) return;
      draft.value.participants.shift();
      fields.redraw();
    }
  }
  const node = form(join, h("h3", move.label), picker, fields.node, h("div.actions", submit("Bring them in")));
  node.classList.add("join");
  return { node };
}
