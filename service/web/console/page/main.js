// The console's own page: it takes tokens out of the address bar, keeps them, and hosts <moot-table>.

import { tokenIn, whyRefused } from "../api/claim.js";
import { Client, Problem } from "../api/client.js";
import { ignoreDoubleClicks } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { emblem } from "../ui/pieces.js";
import { MootTable } from "../ui/table.js";
import { expectedAt, held, hold, leavesUnspent, storeFor, update } from "./keyring.js";

const BASE_URL = new URL(".", location.href).href;
const main = h("main");
/** @type {{seat: string, table: MootTable} | null} */
let sitting = null;

/** @param {string} token */
const clientFor = (token) => new Client(BASE_URL, () => token);

async function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (asked.has("token") || asked.has("admin")) return follow(location.hash);
  if (asked.has("table")) return openNotice(asked.get("table"), asked.get("conflict"));
  const seat = location.hash ? asked.get("seat") : held().last;
  return seat && held().keys[seat] ? showTable(seat, asked.get("conflict"), asked.get("page")) : showHome();
}

/** A turn notice's link is for everybody, so it names no seat. @param {string | null} table @param {string | null} conflict */
function openNotice(table, conflict) {
  const seats = Object.values(held().keys).flatMap(({ seat }) => (seat.table === table ? seat : []));
  const seat = seats.find(({ id }) => id === held().last) ?? seats[0];
  if (seat) return location.replace(`#seat=${seat.id}${conflict ? `&conflict=${conflict}` : ""}`);
  return showHome(
    "This browser has no seat at that table. Open the link in the one that you play in, or add this as a device there.",
  );
}

/** An invite stays in the address bar until it is accepted, so that it can move to another browser. @param {string} link */
async function follow(link) {
  let token = "";
  try {
    token = tokenIn(link.includes("admin=") ? `${new URLSearchParams(link.slice(1)).get("admin")}` : link);
    if (link.includes("admin=")) return await signInAsAdmin(token);
    await signIn(token, { keep: link.includes("&keep"), asks: true });
  } catch (error) {
    const refused = whyRefused(error, token);
    await showHome(refused ?? error, error instanceof Problem && !refused ? () => follow(link) : null);
  }
}

/** With `asks`, a link that would be spent waits for a click. @param {string} token */
async function signIn(token, { keep = false, asks = false } = {}) {
  const known = Object.values(held().keys).find((key) => key.invite === token);
  if (known) return sit(known.seat.id);
  try {
    const me = await clientFor(token).call("GET /v1/me");
    const accept = () => sit(hold(token, me, keep));
    if (!asks || keep || me.private || leavesUnspent(me)) return accept();
    const { invitation } = await import("../screens/sign-in.js");
    sitting = null;
    fill(main, invitation(me, accept));
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 403) throw error;
    await signInAsAdmin(token);
  }
}

/** @param {string} token */
function signInAsAdmin(token) {
  update((ring) => (ring.admin = token));
  return showHome();
}

/** @param {string} seat */
function sit(seat) {
  sitting = null;
  history.replaceState(null, "", `#seat=${seat}`);
  showTable(seat, null);
}

/** @param {unknown} [trouble] @param {(() => unknown) | null} [retry] */
async function showHome(trouble, retry = null) {
  [sitting, document.title] = [null, "Moot"];
  history.replaceState(null, "", "#home");
  const { home } = await import("./home.js");
  const page = await home({ clientFor, enter: signIn, trouble, retry });
  if (!sitting && location.hash === "#home") fill(main, page);
}

/** @param {string} seat @param {string | null} conflict @param {string | null} [page] */
function showTable(seat, conflict, page) {
  if (sitting?.seat === seat) return void (sitting.table.view = { conflict, page });
  update((ring) => (ring.last = seat));
  const table = Object.assign(new MootTable(), {
    baseUrl: BASE_URL,
    tokens: storeFor(seat),
    expected: expectedAt(seat),
    view: { conflict: conflict ?? undefined, page },
  });
  let shown = "";
  table.addEventListener("moot-view", (/** @type {any} */ { detail: { conflict, page, title, awaited } }) => {
    const hash = `#seat=${seat}${conflict ? `&conflict=${conflict}` : page ? `&page=${page.split("/").map(encodeURIComponent).join("/")}` : ""}`;
    // A redraw of the same screen must not undo a Back or a link whose `hashchange` is still on its way.
    if (hash !== shown && hash !== location.hash) history[shown ? "pushState" : "replaceState"](null, "", hash);
    [shown, document.title] = [hash, `${awaited ? "Your turn · " : ""}${title} · Moot`];
  });
  table.addEventListener("moot-seat", (/** @type {any} */ { detail: me }) => {
    // A refused token is kept all the same, since the server may only be running on another database for now.
    update((ring) => (me ? Object.assign(ring.keys[seat], { seat: me.seat, me }) : delete ring.last));
    if (!me) showHome("This seat was removed, or given a new link. Ask your GM for one.");
  });
  sitting = { seat, table };
  fill(main, table);
}

function themeSwitch() {
  const { style } = document.documentElement;
  style.colorScheme = held().theme ?? "";
  const onclick = () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    update((ring) => (ring.theme = style.colorScheme = dark ? "light" : "dark"));
  };
  return h("button.quiet.theme", { "aria-label": "Switch between light and dark", "data-repeats": true, onclick });
}

const brand = h("a.brand", { href: "#home" }, emblem(), "Moot");
document.body.append(h("header.masthead", brand, h("a", { href: "#home" }, "Your tables"), themeSwitch()), main);
ignoreDoubleClicks(document);
addEventListener("hashchange", route);
route();
