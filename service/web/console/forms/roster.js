// The table's saved characters in a form: picking them, offering one whose name is typed, and copying a template.
// A saved character is only ever used because the GM chose them.

/** @import {Session} from "../api/session.js" */
/** @import {Place} from "./fields.js" */
/** @import {Schema} from "./schema.js" */
import { allOf } from "../api/pages.js";
import { ask, button, field, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { numberIn } from "../ui/typed.js";
import { isolated } from "../ui/words.js";
import { Draft, newId } from "./draft.js";
import { card, editor, isCopy, roomIn } from "./fields.js";
import { titleOf } from "./inputs.js";
import { filled, readSchemas } from "./schema.js";

/** The picker shows this many, and finds the others by name. */
const MOST_SHOWN = 12;
const MOST_OFFERED = 3;
const TIMES = /\s+[x×*]\s*(\p{Nd}+)$/iu;

/** @typedef {{sheet: any, seat?: string | null, revision?: number | null}} Recruit `revision` is the roster's. */

/** One game's saved characters, and what a form needs to show their sheets. */
export class Roster {
  /** The revision of each character whom a form was given. @type {Record<string, number>} */
  basedOn = {};

  /** @param {Session} session @param {string} ruleset */
  static async read(session, ruleset) {
    const [game, schemas, characters] = await Promise.all([
      session.client.call("GET /v1/rulesets/{ruleset}", { ruleset }),
      readSchemas(session.client),
      allOf(session.client, "GET /v1/tables/{table}/characters", { table: session.table.id, ruleset }),
    ]);
    characters.sort((one, other) => one.name.localeCompare(other.name));
    return new Roster(session, game, schemas.setup(ruleset), characters);
  }

  /** @param {Session} session @param {Api.RulesetGuide} game @param {Schema} setup @param {Api.Character[]} characters */
  constructor(session, game, setup, characters) {
    this.session = session;
    this.game = game;
    this.setup = setup;
    this.sheet = setup.fields.participants?.items;
    this.characters = characters;
  }

  /** A draft that can seat its participants, and shows their wounds. @param {Schema} schema @param {any} value */
  draft(schema, value) {
    const draft = new Draft(schema, value);
    draft.players = this.session.playerOptions;
    draft.glossary = new Map(this.game.glossary.map(({ term, text }) => [term.toLowerCase(), text]));
    draft.reveal(this.setup, this.game.example.setup);
    for (const name of this.game.campaign.wear) draft.usual.add(`${this.sheet.type}.${name}`);
    return draft;
  }

  /** One character's card, by itself. With no sheet it is a new one. @param {any} [sheet] @param {string | null} [seat] */
  card(sheet, seat = null) {
    const draft = this.draft(this.sheet, { ...filled(this.sheet, sheet), id: sheet?.id ?? newId() });
    draft.seats[draft.value.id] = seat;
    function finished() {
      const { value: sheet, seats } = draft.finished();
      return { sheet, seat: seats[sheet.id] ?? null };
    }
    return { node: editor(draft, "sheet", card).node, finished };
  }

  /**
   * A button for each character who is not among `present`. A template asks how many, up to `room`.
   * @param {readonly {id: string, name: string}[]} present @param {number} room @param {(recruits: Recruit[]) => unknown} take
   */
  picker(present, room, take) {
    const free = this.characters.filter(({ id }) => !present.some((each) => each.id === id));
    const rank = (/** @type {Api.Character} */ each) => (each.fallen ? 3 : each.seat ? 0 : each.template ? 1 : 2);
    free.sort((one, other) => rank(one) - rank(other));
    /** @param {Api.Character} character */
    const choice = (character) => {
      const { id, name, template, fallen } = character;
      const copy = async (/** @type {number} */ count) => take(await this.#copies(character, count, present));
      const pick = (/** @type {Element} */ near) => (template ? askHowMany(near, name, room, copy) : take([character]));
      const tag = template ? h("span.tag", "Template") : fallen && h("span.tag.bad", fallen);
      return button([h("bdi", name), tag && " ", tag], pick, {
        class: "quiet add",
        title: this.wear(character.sheet),
        "data-key": id,
      });
    };
    const [found, search] = [
      h("span.found"),
      textBox({ placeholder: "Find by name", "aria-label": "Find a saved character" }),
    ];
    search.oninput = () => {
      const matching = free.filter(({ name }) => folded(name).includes(folded(search.value)));
      fill(
        found,
        matching.slice(0, MOST_SHOWN).map(choice),
        !matching.length && h("span.hint", "Nobody has that name."),
      );
    };
    search.dispatchEvent(new Event("input"));
    const body = [h("span.hint", "From the roster:"), free.length > MOST_SHOWN && search, found];
    return free.length > 0 && h("div.picker", { role: "group", "aria-label": "The roster" }, body);
  }

  /** What play has left on a sheet, such as "Blood 3; XP 7". @param {any} sheet */
  wear(sheet) {
    const facts = this.game.campaign.wear.map((name) => {
      const [value, title] = [sheet[name], titleOf({ schema: this.sheet.fields[name], name })];
      if (value === this.sheet.fields[name].json.default) return null;
      if (Array.isArray(value))
        return value.length > 0 && `${title}: ${value.map((each) => each.name ?? each).join(", ")}`;
      return typeof value === "number" ? `${title} ${value}` : value === true && title;
    });
    return facts.filter(Boolean).join("; ");
  }

  /** Gives a draft's lists the picker, and its cards the offers that their names call for. @param {Draft} draft */
  attach(draft) {
    draft.additions = {
      notices: (place) => this.#notices(place),
      tools: (place) => this.#makeSeveral(place),
      list: (place) => {
        // Whoever is picked takes the place of a card that is still blank.
        const untouched = JSON.stringify({ ...filled(this.sheet), id: "" });
        const blanks = () =>
          place.value.filter((/** @type {object} */ each) => JSON.stringify({ ...each, id: "" }) === untouched);
        const room = () => roomIn(place) + blanks().length;
        const take = (/** @type {Recruit[]} */ recruits) => {
          if (recruits.length > room()) throw new Error("There is no room. Remove somebody first.");
          for (const recruit of recruits) {
            const at = place.value.indexOf(blanks()[0]);
            place.value[at < 0 ? place.value.length : at] = this.enlist(draft, recruit);
          }
          place.redraw(`${place.path}+`);
        };
        return room() > 0 && this.picker(everyoneIn(draft), room(), take);
      },
    };
  }

  /**
   * A recruit's sheet for a draft, which is told their seat. A side that the draft lacks gives way to `before`'s.
   * @param {Draft} draft @param {Recruit} recruit @param {any} [before]
   */
  enlist(draft, { sheet: saved, seat = null, revision }, before) {
    const sheet = filled(this.sheet, saved);
    for (const [name, { kind }] of Object.entries(this.sheet.fields))
      if (kind === "id" && name !== "id" && !draft.candidates(name).some(({ id }) => id === sheet[name]))
        sheet[name] = before?.[name] ?? null;
    draft.seats[sheet.id] = seat;
    draft.reveal(this.sheet, sheet);
    if (revision) this.basedOn[sheet.id] = revision;
    return sheet;
  }

  /** Puts these in place of a card. Whatever referred to it refers to the first. @param {Place} place @param {Recruit[]} recruits */
  #replace({ draft, value, parent, path, set, redraw }, recruits) {
    const [first, ...others] = recruits.map((each) => this.enlist(draft, each, value));
    if (others.length) parent?.value.splice(parent.value.indexOf(value) + 1, 0, ...others);
    set(first);
    draft.changeId(value.id, first.id);
    redraw(`${path}.`);
  }

  /** @param {Element} near @param {Place} place @param {() => Api.Character | Promise<Api.Character>} template */
  #replaceWithCopies(near, place, template) {
    const { name, times } = nameOn(place);
    const copy = async (/** @type {number} */ count) =>
      this.#replace(place, await this.#copies(await template(), count, everyoneIn(place.draft)));
    askHowMany(near, name, roomAt(place), copy, times);
  }

  /** @param {Place} place */
  #notices(place) {
    const { draft, value } = place;
    /** @param {string} words @param {string} deed @param {(near: Element) => unknown} work */
    const offer = (words, deed, work) => h("p.notice", h("span.grow", words), button(deed, work));
    const saved = this.characters.find(({ id }) => id === value.id);
    if (saved) {
      const split = () => this.#replace(place, [{ sheet: { ...value, id: newId(), ref: null } }]);
      return (
        folded(saved.name) !== folded(value.name) &&
        offer(`This renames the roster’s ${isolated(saved.name)}.`, "Make a new character instead", split)
      );
    }
    const [wanted, present] = [folded(nameOn(place).name), everyoneIn(draft).map(({ id }) => id)];
    const namesakes = this.characters.filter(({ id, name }) => folded(name) === wanted && !present.includes(id));
    /** A token's card leaves its `ref` with them, so that the token is known next time. @param {Api.Character} saved */
    const use = (saved) =>
      this.#replace(place, [{ ...saved, sheet: { ...saved.sheet, ref: value.ref ?? saved.sheet.ref } }]);
    return (isCopy(value) ? [] : namesakes.slice(0, MOST_OFFERED)).map((each) => {
      const facts = [each.fallen, this.wear(each.sheet)].filter(Boolean).join("; ");
      return each.template
        ? offer(`The roster has a template for ${isolated(each.name)}.`, "Use the template", (near) =>
            this.#replaceWithCopies(near, place, () => each),
          )
        : offer(`The roster already has ${isolated(each.name)}${facts && ` (${facts})`}.`, "Use the saved sheet", () =>
            use(each),
          );
    });
  }

  /** A new card can become a template, and give way to its copies. @param {Place} place */
  #makeSeveral(place) {
    const [{ value }, { name, times }] = [place, nameOn(place)];
    if (isCopy(value) || roomAt(place) < 3 || this.characters.some(({ id }) => id === value.id)) return null;
    const several = (/** @type {Element} */ near) => {
      const boxes = /** @type {HTMLInputElement[]} */ ([
        ...(near.closest(".item")?.querySelectorAll("input, select") ?? []),
      ]);
      if (boxes.every((each) => each.reportValidity()))
        this.#replaceWithCopies(near, place, () => this.#saveTemplate({ ...value, name }));
    };
    return button(times ? `Make ${isolated(name)} 1 to ${times}…` : "Make several…", several, { class: "quiet" });
  }

  /** @param {any} sheet */
  async #saveTemplate(sheet) {
    const at = { table: this.session.table.id, ruleset: this.game.id, character: newId() };
    const body = { sheet: { ...sheet, id: at.character, ref: null }, template: true };
    const template = await this.session.client.call(
      "PUT /v1/tables/{table}/characters/{ruleset}/{character}",
      at,
      body,
    );
    this.characters.push(template);
    return template;
  }

  /**
   * They are numbered on from any who are present.
   * @param {Api.Character} template @param {number} count @param {readonly {name: string}[]} present @returns {Promise<Recruit[]>}
   */
  async #copies({ id, name }, count, present) {
    const numbers = present.map(
      (each) => (each.name.startsWith(`${name} `) && Number(each.name.slice(name.length))) || 0,
    );
    const at = { table: this.session.table.id, ruleset: this.game.id, character: id };
    const body = { count, first: Math.max(0, ...numbers) + 1 };
    const { items } = await this.session.client.call(
      "POST /v1/tables/{table}/characters/{ruleset}/{character}/copies",
      at,
      body,
    );
    return items.map((sheet) => ({ sheet }));
  }
}

/** @param {Draft} draft */
const everyoneIn = (draft) => [...draft.own(), ...draft.others];

/** "Soldier x12" is Soldier, 12 times. @param {Place} card */
const nameOn = ({ value: { name } }) => ({
  name: name.replace(TIMES, "").trim(),
  times: numberIn(name.match(TIMES)?.[1] ?? ""),
});

/** How many can stand in a card's place. @param {Place} card */
const roomAt = ({ parent }) => (parent?.schema.kind === "array" ? roomIn(parent) + 1 : 1);

/** A name as it is matched. @param {string} name */
export const folded = (name) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/**
 * @param {Element} near @param {string} name @param {number} room @param {(count: number) => Promise<unknown>} make
 * @param {number | null} [count]
 */
function askHowMany(near, name, room, make, count) {
  const box = textBox({ value: count, required: true, placeholder: "x12", inputmode: "numeric" });
  const about = h(
    "p.hint",
    `They are numbered: ${name} 1, ${name} 2 and so on. The template stays on the roster, and play never changes it.`,
  );
  ask(near, `Copies of ${name}`, [field("How many", box), about], submit("Add them"), () => {
    const wanted = numberIn(box.value.replace(/[x×*]/i, "")) ?? 0;
    if (wanted < 1 || wanted > room) throw new Error(`There is room for 1 to ${room}.`);
    return make(wanted);
  });
}
