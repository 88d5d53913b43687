// One conflict: whose turn it is, the board, the moves and the log.

/** @import {Play, Session} from "../api/session.js" */
/** @import {Ways} from "./frame.js" */
import { boardView } from "../boards/board.js";
import { guidePanel } from "../play/guide.js";
import { lines } from "../play/lines.js";
import { movesPanel } from "../play/moves.js";
import { status } from "../play/status.js";
import { absenceNotes, waitBegan, waitingSince } from "../post/waiting.js";
import { attempt, button, dialog, field, select } from "../ui/controls.js";
import { h, painter } from "../ui/dom.js";

/** @param {Session} session @param {string} id @param {Ways} ways */
export function conflictScreen(session, id, ways) {
  const [head, banner, disputes] = [h("header.title"), h("div.standing", { role: "status" }), h("div.disputes")];
  // Where the log is below the board, its latest entry is repeated above.
  const latest = h("div.latest.lines", { tabindex: 0, role: "group", "aria-label": "What just happened" });
  const [paintHead, paintBanner, paintLatest] = [head, banner, latest].map(painter);
  const [moves, guide] = [movesPanel(session), guidePanel(session)];
  const [felt, aside] = [boardView(session, moves.onPiece), h("div.aside", guide.node)];
  const absences = h("section.absences");
  const paintAbsences = painter(absences);
  const play = h("div.play", banner, absences, disputes, latest, felt.node, moves.node);
  const node = h("section.conflict", head, h("div.columns", play, aside));
  /** @type {ReturnType<typeof import("../play/record.js").record> | undefined} */
  let record;
  import("../play/record.js").then((module) => {
    record = module.record(session, node, aside, disputes);
    update();
  });
  /** @type {{update: () => void} | undefined} */
  let wings;
  if (session.isGm)
    import("../play/wings.js").then(({ wingsPanel }) => guide.node.after((wings = wingsPanel(session, id, ways)).node));
  node.addEventListener("moved", () => latest.checkVisibility() && banner.scrollIntoView({ block: "nearest" }));

  function update() {
    const { play, seat } = session;
    if (play?.conflict.id !== id) return;
    const { board, conflict, past, entries } = play;
    const last = past ? undefined : entries.findLast((entry) => entry.version > 1);
    paintHead([conflict.title, conflict.finished, conflict.archived, seat], () => title(session, conflict, ways));
    paintBanner(
      [status(session, conflict), board.prompt, waitBegan(session, conflict), past?.entry, past && !record],
      () => (past ? record?.pastBanner(session, past) : turnBanner(session, board, moves.focus)),
    );
    const arranged = conflict.cast.map((each) => [each.name, each.seat, each.lent_by, each.standing_orders]);
    paintAbsences([arranged, conflict.held_orders, conflict.finished, session.seats], () =>
      absenceNotes(session, conflict),
    );
    paintLatest(last ?? null, () => last && lines(last.events));
    felt.update(past?.board ?? board, past ? [] : board.moves);
    for (const part of [moves, guide, record]) part?.update(play);
    wings?.update();
    node.classList.toggle("bare", !board.areas.length);
  }
  return { node, update };
}

/** @param {Session} session @param {Api.ConflictHeader} conflict @param {Ways} ways */
function title(session, conflict, ways) {
  const tools = session.isGm && [
    conflict.finished && button("What follows…", () => ways.visit(`new/${conflict.id}`)),
    conflict.cast.length > 0 && button("Who plays whom", (near) => recast(session, near)),
    conflict.cast.length > 0 &&
      button("Undo", async (near) => (await import("../play/rulings.js")).undoLastPlay(session, near)),
  ];
  const name = h("h1", { tabindex: -1 }, h("bdi", conflict.title));
  const relabel = async (/** @type {Element} */ near) => (await import("./archive.js")).rename(session, conflict, near);
  const about = [
    session.isGm &&
      button("", relabel, { class: "quiet pencil", "aria-label": "Rename or archive", title: "Rename or archive" }),
    conflict.archived && h("span.tag", "Archived"),
    h("p.eyebrow", session.game(conflict.ruleset)?.name),
  ];
  return [h("div.grow", name, about), h("div.buttons", tools)];
}

/** @param {Session} session @param {Api.Board} board @param {() => void} toMoves */
function turnBanner(session, { conflict, prompt }, toMoves) {
  const { kind, headline } = status(session, conflict);
  const jump = kind === "yours" && button("To your moves", toMoves, { class: "quiet jump" });
  return h(
    "p.banner",
    { class: kind },
    kind !== "waiting" && h("strong", headline),
    " ",
    h("span.grow", prompt),
    " ",
    waitingSince(session, conflict),
    jump,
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
