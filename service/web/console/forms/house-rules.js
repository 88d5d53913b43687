// The part of a setup that a table keeps for its next conflicts, and its lists that are edited as spreadsheets.

/** @import {Session} from "../api/session.js" */
/** @import {Place} from "./fields.js" */
import { attempt, button, fold } from "../ui/controls.js";
import { download } from "../ui/download.js";
import { h, painter } from "../ui/dom.js";
import { member, within } from "./fields.js";
import { titleOf } from "./inputs.js";

export class HouseRules {
  /** What the form last held of them. */
  #shown = "";
  #drawn = false;

  /** @param {Session} session @param {Api.RulesetInfo} game */
  static async read(session, game) {
    const rules = new HouseRules(session, game);
    await rules.#read();
    return rules;
  }

  /** @param {Session} session @param {Api.RulesetInfo} game */
  constructor({ client, table }, { id, campaign }) {
    this.client = client;
    this.at = { table: table.id, ruleset: id };
    this.names = campaign.house_rules;
    this.spreadsheets = campaign.spreadsheets;
    this.typed = this.names.filter((name) => !this.spreadsheets.includes(name));
    /** @type {Record<string, any>} */
    this.kept = {};
  }

  async #read() {
    this.kept = await this.client.call("GET /v1/tables/{table}/house-rules/{ruleset}", this.at);
  }

  /** Another window may have changed the others. @param {Record<string, unknown>} changes */
  async #write(changes) {
    await this.#read();
    const fields = /** @type {any} */ ({ ...this.kept, ...changes });
    this.kept = await this.client.call("PUT /v1/tables/{table}/house-rules/{ruleset}", this.at, fields);
  }

  /** @param {Record<string, any>} setup */
  #typedIn(setup) {
    return Object.fromEntries(this.typed.filter((name) => name in setup).map((name) => [name, setup[name]]));
  }

  /** A setup with the table's rules for what it leaves out. @param {Record<string, any>} setup */
  beneath(setup) {
    return merged(this.#typedIn(this.kept), setup);
  }

  /** A setup with the table's rules in place of its own. @param {Record<string, any>} setup */
  over(setup) {
    return merged(setup, this.#typedIn(this.kept));
  }

  /** Keeps what the GM has changed since the first call. @param {Record<string, any>} setup */
  async remember(setup) {
    const shown = JSON.stringify(this.#typedIn(setup));
    if (this.#shown && this.#shown !== shown) await this.#write(this.#typedIn(setup));
    this.#shown = shown;
  }

  /** @param {Place} setup */
  section(setup) {
    const fields = this.names.map((name) =>
      this.typed.includes(name) ? member(within(setup, name)) : this.#spreadsheet(within(setup, name)),
    );
    const about = h("p.hint", "The table keeps these for its next conflicts of this game.");
    const section = fold("House rules", "house rules", about, h("div.fields", fields));
    // Those that the table has are in sight at first. After that, the fold stays as the GM leaves it.
    [section.open, this.#drawn] = [!this.#drawn && Object.keys(this.kept).length > 0, true];
    return fields.length > 0 && section;
  }

  /** @param {Place} place */
  #spreadsheet(place) {
    const { name } = place;
    const [route, at, what] = [
      "/v1/tables/{table}/house-rules/{ruleset}/{field}/csv",
      { ...this.at, field: name },
      titleOf(place).toLowerCase(),
    ];
    const [state, file] = [
      h("p.buttons", { role: "status" }),
      h("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true }),
    ];
    const paint = painter(state);
    const show = () => {
      const rows = place.parent?.value[name] ?? this.kept[name];
      const whose = place.parent?.value[name] ? "This draft’s" : "The table’s";
      paint(rows?.length ?? 0, () =>
        rows ? [`${whose} own ${what}, of ${rows.length} rows.`, reset] : `The game’s usual ${what}.`,
      );
    };
    const changed = () => (place.set(undefined), place.redraw());
    const reset = button(`Use the usual ${what}`, () => this.#write({ [name]: undefined }).then(changed), {
      class: "quiet",
    });
    const save = async () =>
      download(await (await this.client.send(`GET ${route}`, at)).blob(), `${at.ruleset}-${name}.csv`);
    const load = async () => {
      const [body] = file.files ?? [];
      file.value = "";
      this.kept = await (await this.client.send(`PUT ${route}`, at, { body })).json();
      changed();
    };
    const buttons = h(
      "div.buttons",
      button("Download as CSV", save),
      button("Load a CSV…", () => file.click()),
      file,
    );
    const node = h(
      "fieldset",
      h("legend", titleOf(place)),
      state,
      h("p.hint", "To change it, download it, edit it in a spreadsheet, and load it."),
      buttons,
    );
    file.onchange = () => attempt(node, load);
    show();
    return node;
  }
}

/** Objects merge key by key, as the server merges them. @param {any} under @param {any} over @returns {any} */
function merged(under, over) {
  if (under?.constructor !== Object || over?.constructor !== Object) return over === undefined ? under : over;
  return Object.fromEntries(Object.keys({ ...under, ...over }).map((key) => [key, merged(under[key], over[key])]));
}
