// One box for ordinary rolls and talk. Only the server reads notation: this just tells a roll from a remark.

/** @import {Session} from "../api/session.js" */
import { Problem } from "../api/client.js";
import { button, field, form, select, submit, textBox } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { die } from "../ui/pieces.js";
import { plain } from "../ui/typed.js";
import { lines } from "./lines.js";
import { oddsPanel } from "./odds.js";
import { ownDiceField, sendCommand } from "./own-dice.js";

const COMMON_DICE = [4, 6, 8, 10, 12, 20, 100];
const MOST_RECENT = 5;
const TYPING_MILLISECONDS = 250;
const STARTS_AS_A_ROLL = /^[/!]r|^[\d\s()+*/×÷-]*d(\s*[\d%]|f)/i;
/** @type {[Api.Roll["visibility"], string, string][]} */
const VISIBILITIES = [
  ["open", "Everyone", "Roll"],
  ["private", "You and the GM", "Roll privately"],
  ["blind", "Only the GM", "Roll blind"],
];

/** @type {WeakMap<Session, ReturnType<typeof newBox>>} */
const boxes = new WeakMap();

/** A seat has one, which goes from screen to screen with whatever is typed in it. @param {Session} session */
export function rollBox(session) {
  const box = boxes.get(session) ?? newBox(session);
  boxes.set(session, box);
  return box;
}

/** It writes to the conflict on screen, or else to one that is open, or to a new free scene. @param {Session} session */
function newBox(session) {
  const box = textBox({
    placeholder: "Roll 2d6, or talk",
    "aria-label": "Roll or talk",
    enterkeyhint: "send",
  });
  const [go, recent, who, result] = [submit("Send"), h("div.buttons.recent"), h("div"), h("div.lines.result")];
  const [paintRecent, paintWho, paintResult] = [recent, who, result].map(painter);
  const [odds, ownDice, news] = [
    oddsPanel(session, (error) => fault(error, "p.hint")),
    ownDiceField(session),
    h("div", { role: "status" }),
  ];
  const asTalk = button("Say it instead", () => send({ say: box.value.trim() }), { class: "quiet" });
  /** @type {Pick<Api.Roll, "visibility" | "actor">} */
  const manner = { visibility: "open", actor: null };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  const isRoll = () => STARTS_AS_A_ROLL.test(plain(box.value).normalize("NFKC"));
  const typedRoll = () => /** @type {Api.Roll} */ ({ type: "roll", notation: box.value, ...manner });

  function typed() {
    const rolls = isRoll();
    go.textContent = rolls ? verb(manner) : box.value.trim() ? "Say" : "Send";
    asTalk.hidden = !rolls;
    node.querySelectorAll(".refusal, .notice").forEach((each) => each.remove());
    clearTimeout(timer);
    if (!rolls) odds.ask(null);
    else
      timer = setTimeout(
        () => odds.ask({ command: typedRoll() }, session.conflictId ?? session.conflicts[0]?.id),
        TYPING_MILLISECONDS,
      );
  }

  /** Another die of the kind that was added last makes that term larger. @param {number} sides */
  function addDie(sides) {
    const [, notation, label] = /** @type {string[]} */ (box.value.match(/^(.*?)(\s*#.*|\s*)$/));
    const [term, count] = notation.match(new RegExp(`(\\d*)d${sides}$`, "i")) ?? [];
    if (!isRoll()) box.value = `d${sides}${box.value.trim() && ` # ${box.value.trim()}`}`;
    else if (term) box.value = `${notation.slice(0, -term.length)}${Number(count || 1) + 1}d${sides}${label}`;
    else box.value = `${notation}+d${sides}${label}`;
    typed();
  }

  /** @param {{command: Api.Roll} | {say: string}} request */
  async function send(request, fromBox = true) {
    const words = box.value;
    const id =
      session.conflictId ?? (await session.client.call("PUT /v1/tables/{table}/scene", { table: session.table.id })).id;
    /** @param {boolean} late */
    function stored(late) {
      if (fromBox && box.value === words) box.value = "";
      typed();
      fill(news, late && h("p.notice", "That was stored."));
      if (tray.hidden) node.dispatchEvent(new Event("moved", { bubbles: true }));
      if (!session.conflictId) session.open(id);
    }
    try {
      if ("say" in request) await session.write("POST /v1/conflicts/{id}/commands", request, { id, stored });
      else await sendCommand(session, node, request, { id, stored });
    } catch (error) {
      const note = fromBox && fault(error, "p.refusal");
      if (!note) throw error;
      clearTimeout(timer);
      odds.ask(null);
      fill(news, note);
    }
  }

  /** A fault in the notation, with its place marked. @param {unknown} error @param {string} selector */
  function fault(error, selector) {
    if (!(error instanceof Problem) || error.at == null) return false;
    const letters = [...box.value];
    const marked = h(
      "code",
      letters.slice(0, error.at),
      h("mark", letters[error.at] ?? " "),
      letters.slice(error.at + 1),
    );
    return h(selector, marked, error.why ?? error.message);
  }

  function update() {
    const { play, seat } = session;
    const own = (play?.entries ?? []).filter((each) => each.seat === seat.id && each.kind === "roll" && !each.amends);
    const logged = own.flatMap(({ events: [first] }) =>
      first.type === "requested" && first.command.type === "roll" ? first.command : [],
    );
    const cast = play?.conflict.cast.filter((each) => session.plays(each)) ?? [];
    const named = (/** @type {Api.Roll} */ roll) => caption(roll, cast.find(({ id }) => id === roll.actor)?.name);
    const latest = [...Map.groupBy(logged.reverse(), named)].slice(0, MOST_RECENT);
    if (!cast.some(({ id }) => id === manner.actor)) manner.actor = null;
    paintRecent(
      latest.map(([text]) => text),
      () =>
        latest.map(([text, [command]]) =>
          button(text, () => send({ command }, false), { "aria-label": `Roll again: ${text}` }),
        ),
    );
    paintWho([cast, seat.name], () => {
      const options = [[null, seat.name], ...cast.map(({ id, name }) => [id, name])];
      return (
        cast.length > 0 &&
        field(
          "Roll for",
          select(/** @type {[string | null, string][]} */ (options), manner.actor, (id) => (manner.actor = id)),
        )
      );
    });
    paintResult(own.at(-1) ?? null, () => own.slice(-1).map((entry) => lines(entry.events)));
    ownDice.update();
    node.hidden = seat.role === "spectator";
  }

  const adders = COMMON_DICE.map((sides) =>
    h(
      "button.quiet",
      {
        type: "button",
        "aria-label": `Add a die of ${sides} sides`,
        "data-repeats": true,
        onclick: () => addDie(sides),
      },
      die(sides, sides),
    ),
  );
  const visibility = select(
    VISIBILITIES.map(([each, words]) => /** @type {const} */ ([each, words])),
    "open",
    (chosen) => {
      manner.visibility = chosen;
      typed();
    },
  );
  const tray = h(
    "div.more",
    result,
    recent,
    h("div.adders", adders),
    h("div.manner", field("Who sees the roll", visibility), who),
    ownDice.node,
  );
  /** @param {boolean} open */
  const unfold = (open) => ([tray.hidden, handle.ariaExpanded] = [!open, String(open)]);
  const handle = h(
    "button.quiet.dice-handle",
    { type: "button", "aria-label": "Tray of dice", "data-repeats": true },
    die(20, "", "hit"),
  );
  const line = h("div.line", handle, box, go);
  const node = form(
    () => box.value.trim() && send(isRoll() ? { command: typedRoll() } : { say: box.value.trim() }),
    line,
    news,
    h("div.foresight", odds.node, asTalk),
    tray,
  );
  node.className = "panel roll-box";
  handle.onclick = () => unfold(tray.hidden);
  box.oninput = typed;
  unfold(false);
  typed();
  return { node, update };
}

/** @param {Pick<Api.Roll, "visibility">} roll */
const verb = ({ visibility }) => VISIBILITIES.find(([each]) => each === visibility)?.[2] ?? "Roll";

/** @param {Api.Roll} roll @param {string} [name] */
const caption = ({ notation, label, visibility }, name) =>
  [name && `${name}:`, notation.trim(), label && `# ${label}`, visibility !== "open" && `(${visibility})`]
    .filter(Boolean)
    .join(" ");
