// What the module remembers. Players can read `world` and `user` settings, so a token goes only in a `client` one.

/** @import {TokenStore} from "../console/ui/table.js" */

/** A browser has one set of client settings for all the worlds and users of a server. */
const seatKey = () => /** @type {const} */ (`seat-${game.world.id}-${game.userId}`);

export function registerSettings() {
  game.settings.register("moot", "address", {
    name: "Moot’s address",
    hint: "Where every player’s browser can reach Moot. If it changes, everyone needs a new link.",
    scope: "world",
    config: true,
    type: String,
    default: installedFrom(),
    requiresReload: true,
  });
  game.settings.register("moot", "posted", { scope: "world", config: false, type: Object, default: {} });
  game.settings.register("moot", seatKey(), { scope: "client", config: false, type: Object, default: {} });
}

const installedFrom = () => game.modules.get("moot").flags.moot.address;

/** It may have been pasted with the rest of a console's or a manifest's link. */
export function address() {
  const typed = game.settings.get("moot", "address").trim() || installedFrom();
  const base = typed.replace(/(\/vtt\/foundry\/.*|[#?].*)$/, "").replace(/\/+$/, "");
  return base.includes("://") ? base : `${location.protocol}//${base}`;
}

/** A token goes only to the address that it came from, since a GM can change the setting. @param {string} at */
export function tokensFor(at) {
  return /** @satisfies {TokenStore} */ ({
    get() {
      const held = game.settings.get("moot", seatKey());
      return (held.address === at && held.token) || null;
    },
    set: (/** @type {string} */ token) => game.settings.set("moot", seatKey(), token ? { address: at, token } : {}),
  });
}

export const forgetToken = () => game.settings.set("moot", seatKey(), {});

/** For each table, the cursor of the last entry that chat has dealt with. */
export const posted = () => game.settings.get("moot", "posted");

/** @param {string} table @param {number} cursor */
export const markPosted = (table, cursor) => game.settings.set("moot", "posted", { ...posted(), [table]: cursor });
