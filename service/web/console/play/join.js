// Bringing a new participant in, with a whole sheet and a seat.

/** @import {Session} from "../api/session.js" */
/** @import {Request} from "./moves.js" */
import { namedIn } from "../boards/index.js";
import { Draft } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { readSchemas } from "../forms/schema.js";
import { form, submit } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {Api.Move} move @param {Api.Conflict} conflict */
export function isNewcomer({ command }, { cast }) {
  const sheet = "participant" in command && typeof command.participant === "object" && command.participant;
  return Boolean(sheet && !cast.some(({ id }) => id === sheet.id));
}

/**
 * @param {Session} session @param {Api.Conflict} conflict @param {Api.Move} move
 * @param {(request: Request) => unknown} send
 */
export async function joinForm(session, conflict, move, send) {
  const schemas = await readSchemas(session.client);
  const draft = new Draft(schemas.command(move.command.type), structuredClone(move.command));
  const example = new Draft(schemas.setup(conflict.ruleset), session.game(conflict.ruleset)?.example.setup);
  draft.usual = new Set([...draft.usual, ...example.usual]);
  draft.others = namedIn(conflict);
  draft.players = session.playerOptions;
  draft.value.participant.name = "";
  const join = () => {
    const { value: command, seats } = draft.finished();
    return send({ command, seats });
  };
  return { node: form(join, h("h3", move.label), editor(draft).node, h("div.actions", submit("Bring them in"))) };
}
