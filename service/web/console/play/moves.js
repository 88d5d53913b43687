// The moves that this seat may make. Each is sent by its id, so that it means what was on screen or is refused.

/** @import {Play, Session} from "../api/session.js" */
/** @import {Choice, Values} from "./move-form.js" */
/** @import {Request} from "./own-dice.js" */
import { Problem } from "../api/client.js";
import { attempt, fold, textBox } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { explained } from "../ui/help.js";
import { capital } from "../ui/words.js";
import { pieceList, playList, toolList } from "./move-list.js";
import { ownDiceField, sendCommand } from "./own-dice.js";
import { status } from "./status.js";

/** A click that comes sooner than this after a change was aimed at what was there before. */
const REACTION_MILLISECONDS = 500;

/** @param {Session} session */
export function movesPanel(session) {
  const [plays, overrides, slot] = [h("div.choices"), h("div.choices"), h("div.slot")];
  const [heading, news] = [h("h2", { tabindex: -1 }, "Your moves"), h("div.news", { role: "status" })];
  const handle = h("button.handle", { type: "button", "data-repeats": true, onclick: () => raise(!raised) });
  const [paintPlays, paintOverrides, paintHandle] = [plays, overrides, handle].map(painter);
  const say = textBox({ placeholder: "Words to go with your move", "aria-label": "Say aloud" });
  const [ownDice, tools] = [ownDiceField(session), fold("GM's tools", "tools", overrides)];
  const [extras, list] = [h("div.extras", say, ownDice.node), h("div.listing", plays, tools)];
  const node = h("section.panel.moves", handle, news, h("div.body", h("header", heading, extras), list, slot));
  /** What was typed for a move, until it is made or put away. @type {Map<string, Values>} */
  const drafts = new Map();
  /** @type {(Choice & {refresh?: () => unknown}) | null} */ let chosen = null;
  /** @type {string | null} */ let actor = null;
  /** @type {Api.Board | undefined} */ let board;
  let [sending, raised] = [false, false];
  // The moves are listed without waiting for what their forms need.
  const loading = import("./move-form.js");
  /** @type {Awaited<typeof loading>["moveForm"]} */ let moveForm;

  /** On a narrow screen the panel is a bar until it is raised. @param {boolean} up */
  function raise(up) {
    handle.ariaExpanded = String((raised = up));
  }

  /** @param {string | false} [words] */
  function tell(words) {
    node.querySelectorAll(".refusal").forEach((each) => each.remove());
    const dismiss = h("button.quiet", { type: "button", "aria-label": "Dismiss", onclick: () => tell() }, "×");
    fill(news, words && h("p.notice", h("span.grow", words), dismiss));
  }

  /** @param {Api.Move} move @param {Request} request */
  async function send(move, request) {
    const made = chosen;
    /** @param {boolean} late */
    function stored(late) {
      say.value = "";
      drafts.delete(likeness(move));
      if (chosen === made) close();
      tell(late && `Your move was stored: ${move.label}.`);
      raise(Boolean(chosen));
      node.dispatchEvent(new Event("moved", { bubbles: true }));
    }
    tell();
    sending = true;
    try {
      await sendCommand(session, node, { ...request, say: say.value.trim() }, { stored });
    } catch (error) {
      if (!(error instanceof Problem && error.code === "stale_move")) throw error;
      await session.refresh();
      sending = false;
      update();
      tell(`Play had moved on, so this move was not made: ${move.label}.`);
    } finally {
      sending = false;
      update();
    }
  }

  function close() {
    const hadFocus = node.matches(":focus-within");
    chosen = null;
    fill(slot);
    list.hidden = false;
    if (hadFocus) heading.focus({ preventScroll: true });
  }

  /** @param {Choice} choice @param {{node: HTMLElement, refresh?: () => unknown}} form */
  function show(choice, form) {
    function back() {
      drafts.delete(likeness(choice.move));
      tell();
      close();
    }
    form.node.querySelector(":scope > .actions")?.append(h("button", { type: "button", onclick: back }, "Back"));
    chosen = Object.assign(choice, { refresh: form.refresh });
    fill(slot, form.node);
    list.hidden = true;
    form.refresh?.();
  }

  /** @param {Api.Move} move @param {Values} values */
  function showForm(move, values) {
    const choice = { move, values };
    drafts.set(likeness(move), values);
    show(
      choice,
      moveForm(session, choice, () => send(choice.move, { move: choice.move.id, values })),
    );
  }

  /** A finger cannot hover for help, so a tap always shows the move first. @param {Api.Move} move @param {boolean} tapped @param {string} [piece] */
  async function press(move, tapped, piece) {
    const { conflict } = /** @type {Play} */ (session.play);
    ({ moveForm } = await loading);
    if (sending) return;
    tell();
    if (isNewcomer(move, conflict)) {
      const { joinForm } = await import("./join.js");
      show({ move, values: {} }, await joinForm(session, conflict, move, (request) => send(move, request)));
    } else if (tapped || asksFirst(move)) {
      showForm(move, {
        ...drafts.get(likeness(move)),
        ...(piece && move.piece_param && { [move.piece_param]: piece }),
      });
    } else return send(move, { move: move.id });
    raise(true);
    update();
    const first = !tapped && slot.querySelector(".params:not(details *) :is(input, select), .editor input");
    /** @type {HTMLElement | null} */ (first || slot.querySelector("h3"))?.focus();
  }

  /** @param {Api.Move} move @param {string} [text] @param {string} [piece] */
  function moveButton(move, text, piece) {
    const onclick = (/** @type {PointerEvent} */ event) => attempt(node, () => press(move, isTouch(event), piece));
    const props = { type: "button", "aria-haspopup": asksFirst(move) && "true", "data-key": likeness(move), onclick };
    const element = h("button.move", { class: move.final && "final", ...props }, capital(text || move.label));
    const before = board?.moves.find((each) => likeness(each) === likeness(move));
    if (before && before.id !== move.id && !asksFirst(move) && !sending) holdBack(element);
    return explained(element, null, move.help);
  }

  /** The open form keeps what was typed, and follows its move for as long as a like one is on offer. @param {Api.Board} now */
  function follow({ moves, prompt }) {
    if (!chosen || sending) return;
    const { move, values } = chosen;
    const next = moves.find(({ id }) => id === move.id) ?? moves.find((each) => likeness(each) === likeness(move));
    if (!next) {
      close();
      return tell(`Play has moved on, and this move is no longer on offer: ${move.label}.`);
    }
    if (!chosen.refresh) return;
    if (JSON.stringify({ ...next, id: move.id }) === JSON.stringify(move)) chosen.move = next;
    else showForm(next, values);
    if (next.id === move.id) return;
    chosen.refresh();
    tell(`Play has moved on, so check that you still mean this. ${prompt}`);
    holdBack(/** @type {HTMLElement} */ (slot.querySelector(".actions")));
  }

  function update() {
    if (!session.play) return;
    const { board: now, conflict, past } = session.play;
    const [play, override] = ["play", "override"].map((kind) => now.moves.filter((move) => move.kind === kind));
    const { kind, headline } = status(session, conflict);
    /** @param {string} id */
    function pick(id) {
      actor = id;
      update();
    }
    if (String(conflict.waiting_for) !== String(board?.conflict.waiting_for)) actor = null;
    follow(now);
    paintPlays([play, conflict.waiting_for, actor], () => playList(play, conflict, moveButton, actor, pick));
    paintOverrides(override, () => toolList(override, now.areas, moveButton));
    paintHandle([headline, play.length], () => [
      h("strong", headline),
      h("span", play.length ? "Your moves" : "GM's tools"),
    ]);
    board = now;
    ownDice.update();
    tools.hidden = !override.length;
    node.hidden = Boolean(past);
    node.classList.toggle("idle", !now.moves.length);
    node.classList.toggle("only-tools", !play.length);
    node.classList.toggle("yours", kind === "yours");
  }

  raise(false);
  /** @param {Api.Move[]} moves @param {string} piece */
  const onPiece = (moves, piece) => pieceList(moves, piece, (move, text) => moveButton(move, text, piece));
  return { node, update, onPiece, focus: () => (raise(true), heading.focus()) };
}

/** What stays the same from one offer of a move to the next. @param {Api.Move} move */
const likeness = ({ command, actor, label }) => `${command.type} ${actor} ${label}`;

/** @param {Api.Move} move */
const asksFirst = ({ params, has_odds, final }) => params.length > 0 || has_odds || final;

/** Safari reports a tap's click as a mouse's. @param {PointerEvent} event */
const isTouch = (event) => event.pointerType === "touch" || (event.detail > 0 && matchMedia("(hover: none)").matches);

/** @param {HTMLElement} element */
const holdBack = (element) =>
  element.animate({ pointerEvents: ["none", "none"], opacity: [0.6, 1] }, REACTION_MILLISECONDS);

/** @param {Api.Move} move @param {Play["conflict"]} conflict */
function isNewcomer({ command }, { cast }) {
  const sheet = "participant" in command && typeof command.participant === "object" && command.participant;
  return Boolean(sheet && !cast.some(({ id }) => id === sheet.id));
}
