// What surrounds every screen of a table, and the choice between them.

/** @import {Session} from "../api/session.js" */
/** @import {Suggest} from "../ui/table.js" */
import { button, refusal } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { label } from "../ui/words.js";
import { conflictScreen } from "./conflict.js";

/** @typedef {{node: HTMLElement, update?: () => void}} Screen */
/** @typedef {(session: Session, detail: string, ways: Ways) => Screen | Promise<Screen>} Page */
/**
 * @typedef {object} Ways How a screen leads to the others.
 * @property {(conflict: string | null) => unknown} go To a conflict, or with null to the table's list.
 * @property {(page: string) => unknown} visit To one of the `PAGES`, as `name` or `name/detail`.
 * @property {(page: string) => unknown} become Gives the page on screen another address, at which a reload finds it.
 * @property {Suggest} suggest
 */

/** The screens beside the conflicts, of which the first is the table's list. Each is fetched when it is first wanted. @type {Record<string, () => Promise<Page>>} */
const PAGES = {
  "": async () => (await import("./lobby.js")).lobby,
  new: async () => (await import("./new-conflict.js")).newConflict,
  draft: async () => (await import("./new-conflict.js")).storedDraft,
  you: async () => (await import("./your-seat.js")).yourSeat,
  roster: async () => (await import("./roster.js")).rosterPage,
  character: async () => (await import("./character.js")).characterPage,
  recap: async () => (await import("./recap.js")).recapPage,
  fairness: async () => (await import("./fairness.js")).fairnessPage,
  archive: async () => (await import("./archive.js")).archivePage,
};

/** @param {Session} session @param {Suggest} suggest */
export function frame(session, suggest) {
  const [tabs, stage] = [h("nav.tabs", { "aria-label": "Conflicts" }), h("div.stage")];
  const [offline, spoken] = [h("div", { role: "status" }), h("div.unseen", { "aria-live": "polite" })];
  const paintTabs = painter(tabs);
  /** @type {Screen | null} */ let screen = null;
  /** The conflict or the page that is on screen, or on its way there. @type {{at: string | null} | null} */
  let shown = null;

  /** @param {Screen} next */
  function show(next, focus = stage.matches(":focus-within")) {
    fill(stage, (screen = next).node);
    next.update?.();
    if (focus) next.node.querySelector("h1")?.focus();
  }

  /** @param {string | null} id */
  const go = (id) => session.open(id);

  /** @param {{at: string | null}} mine @returns {Ways} */
  function waysFrom(mine) {
    function become(/** @type {string} */ page) {
      if (shown !== mine || session.page !== mine.at) return;
      session.page = mine.at = page;
      session.changed();
    }
    return { go, visit: (page) => session.open(null, page), become, suggest };
  }

  /** @param {{at: string | null}} mine */
  async function showPage(mine) {
    const [name, ...detail] = (mine.at ?? "").split("/");
    const focus = stage.matches(":focus-within");
    show({ node: h("p.empty", { role: "status" }, "One moment…") });
    try {
      if (!Object.hasOwn(PAGES, name)) throw new Error("There is no such page.");
      const page = await (await PAGES[name]())(session, detail.join("/"), waysFrom(mine));
      if (shown === mine) show(page, focus);
    } catch (error) {
      if (shown === mine)
        show({
          node: h(
            "section.panel",
            refusal(error),
            h(
              "div.buttons",
              button("Back to the table", () => go(null)),
            ),
          ),
        });
    }
  }

  function update() {
    const here = session.conflictId;
    const open = session.conflicts.filter((each) => !each.finished || each.id === here).slice(0, 6);
    const places = [
      { id: null, title: session.table.name, awaited: false },
      ...open.map((each) => ({ id: each.id, title: each.title, awaited: session.isAwaitedIn(each) })),
    ];
    paintTabs([places, here, session.seat], () => [
      places.map((each) => tab(each, each.id === here, go)),
      whoAmI(session.seat),
    ]);
    const at = here ?? session.page;
    if (shown?.at === at) return screen?.update?.();
    shown = { at };
    tabs.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    if (here) show(conflictScreen(session, here, waysFrom(shown)));
    else showPage(shown);
  }

  /** Whoever is not busy is taken to a conflict as it opens. @param {Api.Entry} entry */
  function hear(entry) {
    const here = session.play?.conflict;
    const idle = !session.page && (!here || here.finished || !here.cast.length) && !session.at;
    if (entry.version === 1 && idle && !session.isGm) session.open(entry.conflict);
    const lines = entry.events.filter((event) => event.type !== "requested").map((event) => event.text);
    if (entry.conflict === session.conflictId) spoken.textContent = lines.join(" ");
  }

  /** @param {boolean} live */
  const connected = (live) => fill(offline, !live && h("p.notice.offline", "The connection is lost. Reconnecting…"));

  return { node: h("div.frame", tabs, offline, stage, spoken), update, hear, connected };
}

/**
 * @param {{id: string | null, title: string, awaited: boolean}} place @param {boolean} current
 * @param {(id: string | null) => unknown} go
 */
function tab({ id, title, awaited }, current, go) {
  const dot = awaited && h("span.dot", { role: "img", "aria-label": "(your turn)" });
  const props = { class: "tab", "aria-current": current && "page", "data-key": id ?? "table" };
  return button([h("span", title), dot], () => go(id), props);
}

/** @param {Api.Seat} seat */
function whoAmI({ name, role }) {
  return h("span.whoami", name, name !== label(role) && h("span.tag", label(role)));
}
