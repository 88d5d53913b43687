// One saved character: their sheet to edit, and each earlier sheet to read or bring back.

/** @import {Session} from "../api/session.js" */
/** @import {Ways} from "./frame.js" */
import { Problem } from "../api/client.js";
import { newId } from "../forms/draft.js";
import { Roster, folded } from "../forms/roster.js";
import { filled } from "../forms/schema.js";
import { sheetView } from "../forms/sheet.js";
import { attempt, button, field, fold, form, submit } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { isolated, moment } from "../ui/words.js";
import { pageTitle } from "./page.js";

const CHARACTER = "/v1/tables/{table}/characters/{ruleset}/{character}";
const HISTORY_STEP = 20;

/** @typedef {{sheet: any, seat: string | null, template: boolean}} Edit */

/**
 * `game` is a new character, `game/id` a saved one, and `game/id/copy` a new one that starts as that one.
 * @param {Session} session @param {string} detail @param {Ways} ways
 */
export async function characterPage(session, detail, ways) {
  const [ruleset, id, copy] = detail.split("/");
  if (!session.game(ruleset)) throw new Error("There is no such game.");
  const [roster, known] = await Promise.all([
    Roster.read(session, ruleset),
    id ? session.client.call(`GET ${CHARACTER}`, { table: session.table.id, ruleset, character: id }) : null,
  ]);
  if (known && !copy) return { node: savedCharacter(roster, known, ways) };
  const sheet = { ...known?.sheet, id: newId(), ref: null, name: known ? `${known.name.slice(0, 113)} (copy)` : "" };
  const save = (/** @type {Edit} */ edit) =>
    session.client.call(`PUT ${CHARACTER}`, placeOf(roster, sheet.id), edit).then(() => ways.visit("roster"));
  const title = pageTitle(
    roster.game.name,
    "New character",
    button("Cancel", () => ways.visit("roster")),
  );
  const fields = sheetForm(roster, { sheet, seat: null, template: known?.template ?? false }, save, ways);
  return { node: h("section.page", title, h("div.columns", h("section.panel", fields))) };
}

/** @param {Roster} roster @param {string} character */
const placeOf = ({ session, game }, character) => ({ table: session.table.id, ruleset: game.id, character });

/** @param {Roster} roster @param {Api.Character} saved @param {Ways} ways */
function savedCharacter(roster, saved, ways) {
  const { client, conflicts, seats } = roster.session;
  const [node, at] = [h("section.page"), placeOf(roster, saved.id)];

  /** Shows them as they are now, or with what the GM had typed. @param {string} [news] @param {Edit} [edit] */
  function draw(news, edit = saved) {
    const playing = conflicts.find(({ id, finished }) => id === saved.conflict && !finished);
    const tags = [saved.retired && h("span.tag", "Retired"), saved.fallen && h("span.tag.bad", saved.fallen)];
    const notes = [
      news && h("p.notice", { role: "status" }, news),
      playing &&
        h(
          "p.hint",
          `They are in “${isolated(playing.title)}”, which does not see what you change here. To change them there, open their card on the board.`,
        ),
    ];
    fill(
      node,
      pageTitle(
        roster.game.name,
        [h("bdi", saved.name), tags],
        button("Copy", () => ways.visit(`character/${at.ruleset}/${saved.id}/copy`)),
        saved.retired
          ? button("Return to the roster", () => put(saved, "They are on the roster again."))
          : button("Retire", retire),
        button("Close", () => ways.visit("roster")),
      ),
      h(
        "div.columns",
        h("section.panel", notes, sheetForm(roster, edit, save, ways)),
        historyPanel(roster, saved, bringBack, ways),
      ),
    );
    if (news) node.querySelector(".notice")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Edit} edit @param {string} news */
  async function put({ sheet, seat, template }, news) {
    const kept = seats.some(({ id }) => id === seat) ? seat : null;
    saved = await client.call(`PUT ${CHARACTER}`, at, { sheet, seat: kept, template, revision: saved.revision });
    draw(news);
  }

  /** Play or another window may have changed them. Neither change is lost. @param {Edit} edit */
  async function save(edit) {
    try {
      await put(edit, "Saved.");
    } catch (error) {
      if (!isStale(error)) throw error;
      const before = saved;
      saved = await client.call(`GET ${CHARACTER}`, at);
      const sheet = { ...saved.sheet, ...changes(filled(roster.sheet, before.sheet), edit.sheet) };
      const news =
        "Not saved yet: they changed while you were editing. This is their new sheet with your changes. Check it, and save again.";
      draw(news, { ...saved, ...changes(before, edit), sheet });
    }
  }

  /** @param {Api.Revision} earlier */
  async function bringBack({ sheet, at: when }) {
    saved = await client.call(`PUT ${CHARACTER}`, at, { sheet });
    draw(`Their sheet is as it was at ${moment(when)}. The one that it replaced is in the history.`);
  }

  async function retire() {
    await client.call(`DELETE ${CHARACTER}`, at);
    saved = await client.call(`GET ${CHARACTER}`, at);
    draw("Retired. They are no longer offered for conflicts, and keep their history.");
  }
  draw();
  return node;
}

/** @param {unknown} error */
const isStale = (error) => error instanceof Problem && error.code === "stale_revision";

/** The fields of `after` that differ. @param {Record<string, unknown>} before @param {Record<string, unknown>} after */
const changes = (before, after) =>
  Object.fromEntries(
    Object.entries(after).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])),
  );

/** @param {Roster} roster @param {Edit} edit @param {(edit: Edit) => unknown} save @param {Ways} ways */
function sheetForm(roster, { sheet, seat, template }, save, ways) {
  const [card, box, namesakes] = [
    roster.card(sheet, seat),
    h("input", { type: "checkbox", checked: template }),
    h("div.editor"),
  ];
  const paint = painter(namesakes);
  card.node.addEventListener("input", () => {
    const typed = folded(card.finished().sheet.name);
    const others = roster.characters.filter(({ id, name }) => id !== sheet.id && folded(name) === typed);
    const offer = (/** @type {Api.Character} */ { id, name }) =>
      h(
        "p.notice",
        h("span.grow", `The roster already has ${isolated(name)}. This is somebody else.`),
        button("Open that one instead", () => ways.visit(`character/${roster.game.id}/${id}`)),
      );
    paint(others, () => others.slice(0, 1).map(offer));
  });
  return form(
    () => save({ ...card.finished(), template: box.checked }),
    card.node,
    namesakes,
    h(
      "div",
      field("A template", box),
      h("p.hint", "Play never changes a template. A conflict gets numbered copies, such as Soldier 1 to 12."),
    ),
    h("div.actions", submit("Save")),
  );
}

/** @param {Roster} roster @param {Api.Character} saved @param {(earlier: Api.Revision) => unknown} bringBack @param {Ways} ways */
function historyPanel(roster, saved, bringBack, ways) {
  const [list, foot] = [h("ol.revisions"), h("div.buttons")];
  const node = h("section.panel", { "aria-label": "History" }, h("h2", "History"), list, foot);

  /** @param {number | null} after */
  async function read(after) {
    const parameters = { ...placeOf(roster, saved.id), after, limit: HISTORY_STEP };
    const { items, next } = await roster.session.client.call(`GET ${CHARACTER}/history`, parameters);
    list.append(...items.map(row));
    fill(foot, next !== null && button("Show earlier", () => read(next)));
  }

  /** @param {Api.Revision} earlier */
  function row(earlier) {
    const { at, text, changes: lines, sheet, conflict, version, revision } = earlier;
    const look = async () => (await ways.go(conflict), roster.session.lookAt(version));
    const differs = Object.keys(changes(saved.sheet, sheet)).length > 0;
    return h(
      "li",
      h("time.hint", { datetime: at }, moment(at)),
      h("p", text),
      h(
        "ul.changes",
        lines.map((line) => h("li", line)),
      ),
      fold("The sheet then", `revision ${revision}`, sheetView(roster.sheet, sheet)),
      h(
        "div.buttons",
        differs && button("Bring this sheet back", () => bringBack(earlier), { class: "quiet" }),
        conflict && button("See it in the log", look, { class: "quiet" }),
      ),
    );
  }
  attempt(node, () => read(null));
  return node;
}
