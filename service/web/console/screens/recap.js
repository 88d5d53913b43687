// An evening's play across conflicts, in the reader's time zone. It has no secrets, whoever asks.

/** @import {Session} from "../api/session.js" */
/** @import {Ways} from "./frame.js" */
import { button, field, refusal } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { pageTitle } from "./page.js";

/** Play after midnight belongs to the evening before, until this hour. */
const DAWN = 6;
const MOST_EVENINGS = 5;
const MOST_LINES_SHOWN = 1500;

/** @param {Session} session @param {string} _ @param {Ways} ways */
export async function recapPage(session, _, ways) {
  const { client, table } = session;
  const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [from, to] = [h("input", { type: "datetime-local" }), h("input", { type: "datetime-local" })];
  const [story, copied] = [h("article.panel.story", { "aria-label": "The recap" }), h("span.hint", { role: "status" })];
  const times = [await lastPlayed(session), ...session.conflicts.map((each) => each.opened_at)];
  const evenings = [
    ...new Map(times.flatMap((each) => (each ? [eveningOf(each)] : [])).map((each) => [each.from, each])).values(),
  ];
  const spans = [...evenings.slice(0, MOST_EVENINGS), { name: "Everything", from: "", to: "" }];
  const choices = spans.map((span) => button(span.name, () => read(span), { class: "as" }));
  const actions = h("div.buttons", button("Copy", copy, { class: "primary" }), button("Save as text", save), copied);
  let [text, asked] = ["", 0];

  /** @param {{from: string, to: string}} span */
  async function read(span) {
    const mine = ++asked;
    if (from.value !== span.from || to.value !== span.to) [from.value, to.value] = [span.from, span.to];
    spans.forEach((each, at) => (choices[at].ariaPressed = String(each.from === span.from && each.to === span.to)));
    [actions.inert, copied.textContent] = [true, ""];
    try {
      if (span.from && span.to && span.from > span.to) throw new Error("“From” is later than “To”.");
      const parameters = { table: table.id, from: span.from || null, to: span.to || null, tz };
      const read = await (await client.send("GET /v1/tables/{table}/transcript", parameters)).text();
      if (mine !== asked) return;
      [text, actions.inert] = [read, false];
      fill(story, rendered(text));
    } catch (error) {
      if (mine === asked) fill(story, refusal(error));
    }
  }
  function copy() {
    const box = h("textarea.unseen", { readonly: true }, text);
    copied.after(box);
    box.select();
    // A page served over plain HTTP, or in a frame, has no `navigator.clipboard`.
    copied.textContent = box.ownerDocument.execCommand("copy") ? "Copied." : "This browser would not copy it.";
    box.remove();
  }
  function save() {
    download(new Blob([text], { type: "text/markdown" }), `${table.name} ${from.value.slice(0, 10) || "recap"}.md`);
  }
  from.onchange = to.onchange = () => read({ from: from.value, to: to.value });
  await read(spans[0]);
  const controls = h(
    "section.panel",
    h("div.buttons", { role: "group", "aria-label": "Evenings" }, choices),
    h("div.fields", field("From", from), field("To", to)),
    h("p.hint", "It has only what a spectator saw, so it is safe to paste to the players."),
    actions,
  );
  const title = pageTitle(
    table.name,
    "Recap",
    button("Close", () => ways.go(null)),
  );
  return { node: h("section.page.narrow", title, controls, story) };
}

/** The time of the latest entry that a recap would tell of. @param {Session} session */
async function lastPlayed({ client, table }) {
  const { cursor } = await client.call("GET /v1/tables/{table}", { table: table.id });
  const { items } = await client.call("GET /v1/tables/{table}/log", {
    table: table.id,
    after: Math.max(cursor - 20, 0),
  });
  return items.findLast(({ kind }) => ["play", "roll", "talk"].includes(kind))?.at;
}

/** @param {string} time */
function eveningOf(time) {
  const at = new Date(time);
  const dawn = (/** @type {number} */ later) =>
    new Date(at.getFullYear(), at.getMonth(), at.getDate() - Number(at.getHours() < DAWN) + later, DAWN);
  const local = (/** @type {Date} */ date) =>
    new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  const name = dawn(0).toLocaleDateString([], { weekday: "short", day: "numeric", month: "short" });
  return { name, from: local(dawn(0)), to: local(dawn(1)) };
}

/** The few forms of Markdown that a transcript uses. @param {string} markdown */
function rendered(markdown) {
  const lines = markdown.split("\n").filter(Boolean);
  const plain = (/** @type {string} */ text) => text.replace(/\\(.)|\*/gu, "$1");
  const shown = lines.slice(0, MOST_LINES_SHOWN).map((line) => {
    const [, mark = "", rest = line] = line.match(/^(##? |- |(?=\*))(.*)$/s) ?? [];
    const kind = { "# ": "h2", "## ": "h3", "- ": "p.told" }[mark] ?? "p.hint";
    return h(kind, plain(rest));
  });
  return [...shown, lines.length > shown.length && h("p.notice", "It goes on. Copy it or save it to read the rest.")];
}
