// Bringing a new participant in, with a whole sheet and a seat.

/** @import {Session} from "../api/session.js" */
/** @import {Request} from "./own-dice.js" */
import { Draft } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { readSchemas } from "../forms/schema.js";
import { form, submit } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { namedIn } from "./named.js";

/**
 * @param {Session} session @param {Api.ConflictHeader} conflict @param {Api.Move} move
 * @param {(request: Request) => unknown} send
 */
export async function joinForm(session, conflict, move, send) {
  const schemas = await readSchemas(session.client);
  const draft = new Draft(schemas.command(move.command.type), structuredClone(move.command));
  const example = new Draft(schemas.setup(conflict.ruleset), session.game(conflict.ruleset)?.example.setup);
  draft.usual = new Set([...draft.usual, ...example.usual]);
  draft.others = await namedIn(session);
  draft.players = session.playerOptions;
  draft.value.participant.name = "";
  const join = () => {
    const { value: command, seats } = draft.finished();
    return send({ command, seats });
  };
  return {
    node: form(join, h("h3", move.label), editor(draft, "command").node, h("div.actions", submit("Bring them in"))),
  };
}
