// Bringing a new participant in, with a whole sheet and a seat.

/** @import {Session} from "../api/session.js" */
/** @import {Request} from "./own-dice.js" */
import { newId } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { Roster } from "../forms/roster.js";
import { readSchemas } from "../forms/schema.js";
import { form, submit } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { namedIn } from "./named.js";

/**
 * @param {Session} session @param {Api.ConflictHeader} conflict @param {Api.Move} move
 * @param {(request: Request) => unknown} send
 */
export async function joinForm(session, conflict, move, send) {
  const [roster, schemas] = [await Roster.read(session, conflict.ruleset), await readSchemas(session.client)];
  const draft = roster.draft(schemas.command(move.command.type), structuredClone(move.command));
  draft.others = await namedIn(session);
  roster.attach(draft);
  Object.assign(draft.value.participant, { id: newId(), name: "" });
  const join = () => {
    const { value: command, seats } = draft.finished();
    return send({ command, seats });
  };
  return {
    node: form(join, h("h3", move.label), editor(draft, "command").node, h("div.actions", submit("Bring them in"))),
  };
}
