// One conflict: whose turn it is, the board, the moves and the log.

/** @import {Play, Session} from "../api/session.js" */
import { board } from "../boards/index.js";
import { historyBar, step } from "../play/history.js";
import { logPanel } from "../play/log.js";
import { movesPanel } from "../play/moves.js";
import { disputeCards, undo } from "../play/rulings.js";
import { status } from "../play/status.js";
import { button, dialog, field, attempt, select } from "../ui/controls.js";
import { h, painter } from "../ui/dom.js";

/** @param {Session} session @param {string} id @param {(follows: string) => unknown} draft */
export function conflictScreen(session, id, draft) {
  const [head, banner, disputes, felt] = [h("header.title"), h("div", { role: "status" }), h("div.disputes"), h("div")];
  const [paintHead, paintBanner, paintDisputes, paintFelt] = [head, banner, disputes, felt].map(painter);
  const [moves, history] = [movesPanel(session, id), historyBar(session)];
  const log = logPanel(session, history.node);
  const node = h(
    "section.conflict",
    head,
    h("div.columns", h("div.play", banner, disputes, felt, moves.node), log.node),
  );

  function update() {
    const { play, seat, seats } = session;
    if (!play) return;
    const { conflict, past } = play;
    const shown = past ?? conflict;
    paintHead([conflict.finished, seat], () => title(session, conflict, draft));
    paintBanner([status(session, conflict), past?.version], () =>
      past ? pastBanner(session, past) : turnBanner(session, conflict, moves.node),
    );
    paintDisputes([conflict.disputes, seat], () => disputeCards(session, play));
    paintFelt([shown.view, shown.cast, shown.waiting_for, seats], () => board(session, shown));
    for (const part of [moves, history, log]) part.update(play);
  }
  return { node, update };
}

/** @param {Session} session @param {Api.Conflict} conflict @param {(follows: string) => unknown} draft */
function title(session, conflict, draft) {
  const tools = session.isGm && [
    conflict.finished && button("What follows…", () => draft(conflict.id)),
    button("Who plays whom", (near) => recast(session, near)),
    button("Undo", (near) => undo(session, near)),
  ];
  const heading = h(
    "div.grow",
    h("p.eyebrow", session.game(conflict.ruleset)?.name),
    h("h1", { tabindex: -1 }, conflict.title),
  );
  return [heading, h("div.buttons", tools)];
}

/** @param {Session} session @param {Api.Conflict} conflict @param {HTMLElement} moves */
function turnBanner(session, conflict, moves) {
  const { kind, headline, detail } = status(session, conflict);
  const jump = kind === "yours" && button("To your moves", () => moves.scrollIntoView(), { class: "quiet jump" });
  return h("p.banner", { class: kind }, h("strong", headline), " ", h("span", detail), jump);
}

/** @param {Session} session @param {Api.Conflict} past */
function pastBanner(session, { version }) {
  return h(
    "div.banner.past",
    h("strong.grow", `As it stood after entry ${version}`),
    h("span", step(session, "‹", "One entry earlier", -1), step(session, "›", "One entry later", 1)),
    session.isGm && button("Return the game to here", (near) => undo(session, near, { to: version })),
    button("Back to now", () => session.lookAt(null), { class: "primary" }),
  );
}

/** @param {Session} session @param {Element} near */
function recast(session, near) {
  const { id, cast } = /** @type {Play} */ (session.play).conflict;
  const fields = cast.map(({ id: participant, name, seat }) => {
    const row = h("div");
    const assign = (/** @type {string | null} */ seat) =>
      attempt(row, () =>
        session.client.call("PUT /v1/conflicts/{id}/cast/{participant}", { id, participant }, { seat }),
      );
    row.append(field(name, select(session.playerOptions, seat, assign)));
    return row;
  });
  dialog(near, "Who plays whom", (close) => [
    h("p.hint", "Whoever plays a character sees their secrets. The table is told of each change."),
    fields,
    h("div.actions", button("Done", close, { class: "primary" })),
  ]);
}
