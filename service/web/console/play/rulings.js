// Disputes, and the GM's answers to them.

/** @import {Play, Session} from "../api/session.js" */
import { Problem } from "../api/client.js";
import { ask, button, field, select, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { isolated } from "../ui/words.js";
import { lines, quoted, rollsOf } from "./lines.js";

/** @typedef {{dispute?: number, roll?: string | null}} About The dispute that a ruling answers. */

/**
 * What this seat can do about an entry, by the words of each button.
 * @param {Session} session @param {Api.Entry} entry @returns {Record<string, (near: Element) => unknown>}
 */
export function rulingsOn(session, entry) {
  const { kind, version, undone } = entry;
  const played = !undone && (kind === "play" || kind === "roll");
  if (session.seat.role === "player") return played ? { Dispute: (near) => dispute(session, near, entry) } : {};
  if (!session.isGm) return {};
  const reveal = () => session.write("POST /v1/conflicts/{id}/commands", { command: { type: "reveal", version } });
  return {
    ...(played && isHiddenRoll(session, entry) && { Reveal: reveal }),
    ...(played && { Amend: (near) => amend(session, near, entry) }),
    ...(((played && version > 1) || kind === "amendment") && { Undo: (near) => undo(session, near, entry) }),
  };
}

/** @param {Session} session @param {Api.Entry} entry */
function isHiddenRoll(session, { kind, version, events }) {
  const hidden = kind === "roll" && events.some((each) => each.audience !== "everyone");
  const later = session.play?.entries.filter((each) => each.kind === "reveal" && !each.undone) ?? [];
  return hidden && !later.some((each) => each.events.some((e) => e.type === "revealed" && e.version === version));
}

/** @param {Session} session @param {Element} near @param {Api.Entry} entry @param {About} [about] */
const amend = async (session, near, entry, about) => (await import("./amend.js")).amend(session, near, entry, about);

/** @param {Session} session @param {Element} near @param {Api.Entry} entry */
function dispute(session, near, entry) {
  const { conflict } = /** @type {Play} */ (session.play);
  const [reason, rolls] = [textBox({ required: true, autofocus: true }), rollsOf(conflict, entry)];
  /** @type {string | null} */
  let roll = null;
  const which =
    rolls.length > 1 &&
    field(
      "About",
      select([[null, "The whole entry"], ...rolls], roll, (name) => (roll = name)),
    );
  const body = [quoted(entry), field("What is wrong?", reason), which];
  ask(near, `Dispute entry ${entry.version}`, body, submit("Raise the dispute"), (stored) =>
    session.write(
      "POST /v1/conflicts/{id}/disputes",
      { version: entry.version, reason: reason.value, roll },
      { stored },
    ),
  );
}

/** @param {Session} session @param {Element} near */
export async function undoLastPlay(session, near) {
  const last = () => session.play?.entries.findLast((each) => each.kind === "play" && !each.undone);
  while (!last() && session.play?.entries[0]?.version !== 1) await session.readFurtherBack();
  const entry = /** @type {Api.Entry} */ (last());
  if (!(entry.version > 1)) throw new Error("There is no play to undo yet.");
  undo(session, near, entry);
}

/** @param {Session} session @param {Element} near @param {Api.Entry} entry @param {About} [about] */
function undo(session, near, entry, { dispute } = {}) {
  const { entries } = /** @type {Play} */ (session.play);
  const later = entries.some((each) => each.kind === "play" && !each.undone && each.version > entry.version);
  const effect = {
    roll: "Only this roll is struck. All else stays as it is.",
    amendment: "The game goes back to how it stood before this amendment, and any play since is taken back.",
  }[/** @type {string} */ (entry.kind)];
  const hint = h(
    "p.hint",
    effect ?? [later && "This also takes back all later play. ", "Dice rolled afterwards are fresh."],
  );
  const request = { entry: entry.version, dispute };
  rewind(
    session,
    near,
    `Undo entry ${entry.version}`,
    [quoted(entry), hint],
    "Take it back",
    request,
    entry.kind !== "roll",
  );
}

/** @param {Session} session @param {Element} near @param {number} to */
export function returnTo(session, near, to) {
  const effect = h("p", "The game goes back to how it stood then. Nothing leaves the log, so this too can be undone.");
  rewind(session, near, `Return to entry ${to}`, [effect], "Return to it", { to }, true);
}

/**
 * If play goes on while the dialog is open, it shows that play and asks again.
 * @param {Session} session @param {Element} near @param {string} title @param {HTMLElement[]} body @param {string} deed
 * @param {Api.Body<"POST /v1/conflicts/{id}/undo">} request @param {boolean} takesLaterPlay
 */
function rewind(session, near, title, body, deed, request, takesLaterPlay) {
  const [reason, since] = [textBox(), h("div.stack", { role: "alert" })];
  const confirm = Object.assign(submit(deed), { autofocus: true });
  const { id, version: opened } = /** @type {Play} */ (session.play).conflict;
  let seen = opened;

  async function showWhatHappened() {
    const { items, next } = await session.client.call("GET /v1/conflicts/{id}/log", { id, after: opened });
    const happened = h("blockquote.lines", { tabindex: 0 }, lines(items.flatMap((each) => each.events)));
    fill(since, h("p.notice", "Play has gone on since you opened this. Going on takes this back too:"), happened);
    [seen, confirm.textContent] = [next, `${deed} anyway`];
  }

  ask(near, title, [...body, since, field("Reason (optional)", reason)], confirm, async (stored) => {
    const body = { ...request, reason: reason.value, expected_version: takesLaterPlay ? seen : null };
    try {
      await session.write("POST /v1/conflicts/{id}/undo", body, { id, stored });
    } catch (error) {
      if (!(error instanceof Problem && error.code === "stale_version")) throw error;
      return showWhatHappened().then(() => false);
    }
    if (session.at) await session.lookAt(null);
  });
}

/** The disputed entry is read only when it is wanted, since it may lie far back. @param {Session} session @param {Play} play */
export function disputeCards(session, { conflict }) {
  return conflict.disputes.map(({ id: dispute, version, reason, seat_name, roll }) => {
    const answers = [
      button("Undo it", async (near) => undo(session, near, await session.entry(version), { dispute })),
      button("Amend it", async (near) => amend(session, near, await session.entry(version), { dispute, roll })),
      button("Let it stand", () =>
        session.write("POST /v1/conflicts/{id}/disputes/{dispute}/dismiss", {}, { dispute }),
      ),
    ];
    const look = button("Show it", () => session.lookAt(version), { class: "quiet" });
    const words = h(
      "p.grow",
      h("strong", `${isolated(seat_name)} disputes entry ${version}`),
      reason && h("q", { dir: "auto" }, reason),
    );
    return h(
      "section.dispute",
      words,
      h("div.buttons", look, session.isGm ? answers : h("span.hint", "The GM will rule on it.")),
    );
  });
}
