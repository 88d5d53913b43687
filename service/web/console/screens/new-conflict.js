// Preparing a conflict: the choice of a game, and then its setup, which is saved as a draft while it is typed.

/** @import {Session} from "../api/session.js" */
/** @import {Place} from "../forms/fields.js" */
/** @import {Schema} from "../forms/schema.js" */
/** @import {Page, Ways} from "./frame.js" */
import { Autosave, saveDrafts } from "../api/drafts.js";
import { newId } from "../forms/draft.js";
import { editor, member, members, within } from "../forms/fields.js";
import { firstCast } from "../forms/first-cast.js";
import { HouseRules } from "../forms/house-rules.js";
import { Roster } from "../forms/roster.js";
import { filled, isEntity, walk } from "../forms/schema.js";
import { ask, button, field, form, select, submit, textBox } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { die } from "../ui/pieces.js";

/** @typedef {Partial<Api.Draft>} Start A stored draft, or only the conflict that a new one `follows`. */

/** @type {Page} */
export const newConflict = (session, follows, ways) => screen(session, { follows: follows || null }, ways);

/** @param {Session} session @param {string} id @param {Ways} ways */
export async function storedDraft(session, id, ways) {
  await saveDrafts();
  const stored = await session.client.call("GET /v1/tables/{table}/drafts/{draft}", {
    table: session.table.id,
    draft: id,
  });
  return screen(session, stored, ways);
}

/** @param {Session} session @param {Start} start @param {Ways} ways */
async function screen(session, start, ways) {
  const node = h("section.new-conflict");
  /** @param {string} title @param {HTMLElement[]} buttons @param {HTMLElement} body */
  function show(title, buttons, body) {
    const heading = h("h1", { tabindex: -1 }, title);
    fill(
      node,
      h("header.title", h("div.grow", h("p.eyebrow", start.id ? "Draft" : "New conflict"), heading), buttons),
      body,
    );
    heading.focus();
  }
  const close = () => button("Close", () => ways.go(start.id ? null : (start.follows ?? null)));
  function showGames() {
    const tiles = session.games.map((game) => gameTile(game, () => showSetup(game)));
    show("Choose the game", [close()], h("div.games", tiles));
  }
  /** @param {Api.RulesetInfo} game */
  async function showSetup(game) {
    const buttons = start.id ? [close()] : [button("Another game", showGames), close()];
    show(game.name, buttons, await setupForm(session, game, start, ways));
  }
  const game = session.game(start.ruleset ?? "");
  await (game ? showSetup(game) : showGames());
  return { node };
}

/** @param {Api.RulesetInfo} game @param {() => unknown} choose */
function gameTile({ name, credit, die: sides }, choose) {
  const [game, subject] = name.split(": ");
  const words = h("span.grow", h("strong", game), subject && h("span.subject", subject), h("span.hint", credit));
  return button([die(sides, sides, "hit"), words], choose, { class: "game" });
}

/** @param {Session} session @param {Api.RulesetInfo} game @param {Start} start @param {Ways} ways */
async function setupForm(session, game, start, ways) {
  const { client, table } = session;
  const [roster, rules] = await Promise.all([Roster.read(session, game.id), HouseRules.read(session, game)]);
  const draft = roster.draft(withWings(roster), null);
  roster.attach(draft);
  const title = textBox({ value: start.title, required: true, maxlength: 120, "data-field": "title" });
  const notes = Object.assign(h("textarea", { rows: 3, "data-field": "notes" }), { value: start.notes ?? "" });
  const [origin, warnings, state] = [
    h("p.notice", { hidden: true }),
    h("div.stack", { role: "status" }),
    h("span.hint", { role: "status" }),
  ];
  let follows = start.follows ?? null;

  /** @param {Record<string, any>} setup */
  function begin(setup) {
    draft.value = filled(draft.schema, setup);
    for (const { schema, value } of walk(draft.schema, draft.value)) if (isEntity(schema)) value.id ??= newId();
    // The server adds the table's spreadsheets to a setup that leaves them out.
    for (const name of rules.spreadsheets) if (!setup[name]) delete draft.value[name];
    draft.reveal(draft.schema, { ...draft.value, ...Object.fromEntries(rules.names.map((name) => [name, null])) });
  }
  /** Adds blank cards up to the number that the game needs. */
  function makeUp() {
    for (const [name, { items, json }] of Object.entries(draft.schema.fields))
      while (items && isEntity(items) && draft.value[name].length < json.minItems)
        draft.value[name].push(draft.create(items));
  }
  function beginEmpty() {
    begin(rules.beneath({}));
    makeUp();
    [title.value, origin.hidden] = ["", true];
  }
  function beginExample() {
    begin(rules.over(game.example.setup));
    // The example's ids may be those of the table's own characters by now.
    for (const { id, group } of draft.own()) if (group === "participants") draft.changeId(id, newId());
    title.value = game.example.title;
    say("This is an example. Open it as it is, change it, or");
  }
  /** @param {string} text @param {HTMLElement[]} more */
  function say(text, ...more) {
    fill(origin, h("span.grow", text), again("Start empty", beginEmpty), more);
    origin.hidden = false;
  }
  /** @param {string} text @param {() => void} work */
  function again(text, work) {
    const restart = () => (work(), fields.redraw());
    const warning = h("p", "This replaces the title and everybody in the form.");
    return button(text, (near) =>
      autosave.draft ? ask(near, text, warning, submit("Replace them", "danger"), restart) : restart(),
    );
  }

  const cast = !start.ruleset && (await firstCast(roster, await ways.suggest(game.id), follows));
  if (start.ruleset) {
    begin(rules.beneath({ ...start.setup, wings: start.wings }));
    [draft.seats, roster.basedOn] = [{ ...start.seats }, { ...start.based_on }];
  } else if (cast) {
    begin(rules.beneath(cast.sides));
    makeUp();
    draft.value.participants = cast.recruits.map((each) => roster.enlist(draft, each));
    makeUp();
    say(cast.about, again("Use the example", beginExample));
  } else beginExample();

  /** @param {Place} place */
  function layout(place) {
    const own = Object.keys(roster.setup.fields).filter((name) => !rules.names.includes(name));
    return [
      h("div.stack", members(place, own)),
      rules.section(place),
      "wings" in place.schema.fields && h("div.fields.whole", member(within(place, "wings"))),
    ];
  }
  const fields = editor(draft, "setup", layout);

  function plan() {
    const { value, seats } = draft.finished();
    const { wings = [], ...setup } = value;
    return {
      title: title.value.trim(),
      setup,
      seats,
      wings,
      notes: notes.value,
      follows,
      ref: start.ref,
      based_on: roster.basedOn,
    };
  }
  const autosave = new Autosave(session, start.id ? /** @type {Api.Draft} */ (start) : null, plan);
  const [paintWarnings, remember] = [painter(warnings), () => rules.remember(plan().setup)];
  async function warn() {
    const { setup, based_on } = plan();
    // A setup that is not finished yet is refused, and has nothing to warn of.
    const { items } = await client
      .call("POST /v1/tables/{table}/warnings", { table: table.id }, { setup, based_on })
      .catch(() => ({ items: [] }));
    const unsaid = items.filter(({ code }) => code !== "known_name");
    paintWarnings(unsaid, () => unsaid.map(({ text }) => h("p.notice", text)));
  }
  autosave.ontry = (error) => {
    const saved = autosave.forked
      ? "Another window changed this draft, so yours is saved as a copy."
      : "Saved as a draft. Only GMs see it.";
    state.textContent = error instanceof Error ? `Not saved yet. ${error.message}` : saved;
    if (error) return;
    ways.become(`draft/${autosave.draft?.id}`);
    remember().catch(() => {});
    warn();
  };

  async function open() {
    const at = { table: table.id, draft: await autosave.save() };
    const conflict = await client.call("POST /v1/tables/{table}/drafts/{draft}/open", at, {});
    // One that was typed only to be opened now holds nothing that the conflict does not.
    if (!start.id && !notes.value && !plan().wings.length)
      await client.call("DELETE /v1/tables/{table}/drafts/{draft}", at).catch(() => {});
    await ways.go(conflict.id);
  }

  const earlier = session.conflicts.map((each) => /** @type {const} */ ([each.id, each.title]));
  const after =
    earlier.length > 0 &&
    field(
      "Follows from",
      select([[null, "Nothing"], ...earlier], follows, (id) => (follows = id), { "data-field": "follows" }),
    );
  const node = form(
    open,
    origin,
    h("div.fields", field("Title", title), after),
    fields.node,
    field("Notes, for GMs alone", notes),
    h(
      "div.actions.sticky",
      warnings,
      submit("Open the conflict"),
      button("Save for later", () => autosave.save().then(() => ways.go(null))),
      state,
    ),
  );
  node.addEventListener("input", () => autosave.changed() && (state.textContent = "Saving…"));
  remember();
  warn();
  return node;
}

/** The setup's schema, with a second list of sheets if the game can bring someone in. @param {Roster} roster @returns {Schema} */
function withWings({ game, setup, sheet }) {
  if (!game.campaign.join) return setup;
  const { participants } = setup.fields;
  const description = "The players learn nothing of these until you bring them in, with one click during play.";
  const json = { title: "In the wings", description, maxItems: participants.json.maxItems };
  const wings = { ...participants, json, items: { ...sheet, json: { ...sheet.json, title: "Reinforcement" } } };
  return { ...setup, fields: { ...setup.fields, wings } };
}
