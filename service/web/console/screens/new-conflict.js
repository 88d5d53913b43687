// Opening a conflict: the choice of a game, and then that game's setup.

/** @import {Session} from "../api/session.js" */
/** @import {Suggest} from "../ui/table.js" */
import { Draft } from "../forms/draft.js";
import { editor } from "../forms/fields.js";
import { blank, readSchemas } from "../forms/schema.js";
import { button, field, form, select, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { die } from "../ui/pieces.js";

/** @typedef {{suggest: Suggest, follows: string | null, go: (id: string | null) => unknown}} Options */

/** @param {Session} session @param {Options} options */
export async function newConflict(session, options) {
  const schemas = await readSchemas(session.client);
  const node = h("section.new-conflict");
  /** @param {string} eyebrow @param {string} title @param {HTMLElement} back @param {HTMLElement} body */
  function show(eyebrow, title, back, body) {
    const heading = h("h1", { tabindex: -1 }, title);
    fill(node, h("header.title", h("div.grow", h("p.eyebrow", eyebrow), heading), back), body);
    heading.focus();
  }
  function showGames() {
    const tiles = session.games.map((game) => gameTile(game, () => showSetup(game)));
    show(
      "New conflict",
      "Choose the game",
      button("Cancel", () => options.go(session.conflictId)),
      h("div.games", tiles),
    );
  }
  async function showSetup(/** @type {Api.RulesetInfo} */ game) {
    const draft = new Draft(schemas.setup(game.id), structuredClone(game.example.setup), game.example.setup);
    show("New conflict", game.name, button("Another game", showGames), await setupForm(session, game, draft, options));
  }
  showGames();
  return { node };
}

/** @param {Api.RulesetInfo} game @param {() => unknown} choose */
function gameTile({ die: sides, name, credit }, choose) {
  const [game, subject] = name.split(": ");
  const words = h("span.grow", h("strong", game), subject && h("span.subject", subject), h("span.hint", credit));
  return button([die(sides, sides, "hit"), words], choose, { class: "game" });
}

/** @param {Session} session @param {Api.RulesetInfo} game @param {Draft} draft @param {Options} options */
async function setupForm(session, game, draft, { suggest, follows, go }) {
  const table = session.table.id;
  const { items: saved } = await session.client.call("GET /v1/tables/{table}/characters", { table, ruleset: game.id });
  const suggested = await suggest(game.id);
  const title = textBox({ value: suggested.length ? "" : game.example.title, required: true, maxlength: 120 });
  const example = h(
    "p.notice",
    { hidden: suggested.length > 0 },
    h("span.grow", "This is an example. Open it as it is, change it, or"),
  );
  draft.players = session.playerOptions;
  draft.saved = saved;
  if (suggested.length) draft.recast(suggested);
  const fields = editor(draft);

  function clear() {
    draft.value = blank(draft.schema);
    [title.value, example.hidden] = ["", true];
    fields.redraw();
    title.focus();
  }
  async function open() {
    const { value: setup, seats } = draft.finished();
    const body = { title: title.value.trim(), setup, seats, follows };
    await go((await session.client.call("POST /v1/tables/{table}/conflicts", { table }, body)).id);
  }

  example.append(button("Start empty", clear));
  const earlier = session.conflicts.map((each) => /** @type {const} */ ([each.id, each.title]));
  const after =
    earlier.length > 0 &&
    field(
      "Follows from",
      select([[null, "Nothing"], ...earlier], follows, (id) => (follows = id)),
    );
  return form(
    open,
    example,
    h("div.fields", field("Title", title), after),
    fields.node,
    h("div.actions.sticky", submit("Open the conflict")),
  );
}
