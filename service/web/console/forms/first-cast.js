// Who a new conflict's form starts with.

/** @import {Suggested} from "../ui/table.js" */
/** @import {Recruit, Roster} from "./roster.js" */
import { newId } from "./draft.js";
import { isEntity } from "./schema.js";

/** Without players to tell them by, this many of the roster are taken for the party. */
const USUAL_PARTY = 6;

/**
 * A map's selected tokens, else the survivors of the conflict that this one follows, else the table's own characters.
 * It is null at a table that has none, where the game's example teaches more.
 * @param {Roster} roster @param {Suggested[]} tokens @param {string | null} follows
 * @returns {Promise<{recruits: Recruit[], sides: Record<string, unknown>, about: string} | null>}
 */
export async function firstCast(roster, tokens, follows) {
  const { session, game, characters } = roster;
  const earlier = follows && (await session.client.call("GET /v1/conflicts/{id}", { id: follows }));
  const sequel = earlier && earlier.ruleset === game.id ? earlier : null;
  if (!roster.sheet || !(tokens.length || sequel || characters.length)) return null;
  const sides = await sidesOf(roster, sequel?.id);
  if (tokens.length)
    return { recruits: fromTokens(characters, tokens), sides, about: "These are the tokens that you selected." };
  if (sequel) {
    const { items } = await session.client.call("GET /v1/conflicts/{id}/sheets", { id: sequel.id });
    return { recruits: items.filter((each) => !each.fallen), sides, about: `These came through “${sequel.title}”.` };
  }
  const living = characters.filter((each) => !each.fallen && !each.template);
  const played = living.filter((each) => each.seat);
  const party = (played.length ? played : living.slice(0, USUAL_PARTY)).slice(
    0,
    roster.setup.fields.participants.json.maxItems,
  );
  return {
    recruits: party,
    sides,
    about: "These are the table’s own characters, as they were last seen. What you change is saved to them.",
  };
}

/**
 * A token is known by its `ref` alone, and goes by the name that the players see on the map.
 * @param {Api.Character[]} characters @param {Suggested[]} tokens @returns {Recruit[]}
 */
function fromTokens(characters, tokens) {
  return tokens.map(({ name, ref }, at) => {
    const isFirst = tokens.findIndex((each) => each.ref === ref) === at;
    const known = characters.find(({ sheet }) => ref && sheet.ref === ref);
    if (known && isFirst && !known.template) return { ...known, sheet: { ...known.sheet, name } };
    const id = known?.template ? `extra:${newId()}` : newId();
    return { sheet: { ...known?.sheet, id, name, ref: isFirst ? ref : null } };
  });
}

/**
 * In a game whose sides have names, those of that conflict or else the latest, so that each character is still on theirs.
 * @param {Roster} roster @param {string} [conflict]
 */
async function sidesOf({ session: { client, table }, game, setup }, conflict) {
  const lists = Object.keys(setup.fields).filter(
    (name) => name !== "participants" && setup.fields[name].items && isEntity(setup.fields[name].items),
  );
  if (!lists.length) return {};
  const id =
    conflict ??
    (await client.call("GET /v1/tables/{table}/conflicts", { table: table.id, ruleset: game.id, limit: 1 })).items[0]
      ?.id;
  const log = id ? await client.call("GET /v1/conflicts/{id}/log", { id, limit: 1 }) : null;
  const opened = /** @type {any} */ (log?.items[0].events[0])?.command?.setup;
  const named = (/** @type {{id: string, name: string}} */ { id, name }) => ({ id, name });
  return Object.fromEntries(lists.map((name) => [name, opened?.[name].map(named) ?? []]));
}
