// Sending a command, with real dice if the user rolls them. The server says which roll it needs next.

/** @import {Session} from "../api/session.js" */
import { Problem } from "../api/client.js";
import { button, dialog, field, form, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { dice, die } from "../ui/pieces.js";
import { facesIn } from "../ui/typed.js";
import { counted, label } from "../ui/words.js";

/** @typedef {Api.Body<"POST /v1/conflicts/{id}/commands">} Request */

/** @param {Session} session */
export function ownDiceField(session) {
  const box = h("input", { type: "checkbox" });
  const node = field("I roll real dice", box);
  box.oninput = () => {
    session.wantsOwnDice = box.checked;
    session.changed();
  };
  function update() {
    [box.checked, node.hidden] = [session.wantsOwnDice, !session.mayRollOwnDice];
  }
  return { node, update };
}

/**
 * Resolves when the command is stored, or when the user puts the dice away.
 * @param {Session} session @param {Element} near @param {Request} request
 * @param {{id?: string, stored: (late: boolean) => void}} options As for `Session.write`.
 */
export async function sendCommand(session, near, request, { id, stored }) {
  let close = () => {};
  /** @param {Request} dice */
  const post = (dice) =>
    session.write(
      "POST /v1/conflicts/{id}/commands",
      { ...request, ...dice },
      { id, stored: (late) => (close(), stored(late)) },
    );
  /** The dice that are still needed after these, if any. @param {number[]} faces */
  const offer = (faces) =>
    post({ faces, faces_only: true }).catch(
      (error) => (error instanceof Problem && error.needs) || Promise.reject(error),
    );

  const first = await (session.wantsOwnDice && session.mayRollOwnDice ? offer([]) : post({}));
  if (!first) return;
  const step = h("div");
  /** @param {Api.Needs} needs @param {number[]} earlier */
  function askFor(needs, earlier) {
    /** @param {number[]} faces */
    async function enter(faces) {
      const more = await offer([...earlier, ...faces]);
      if (more) askFor(more, [...earlier, ...faces]);
    }
    fill(
      step,
      facesForm(session, needs, enter, (faces) => post({ faces: [...earlier, ...faces] })),
    );
    step.querySelector("input")?.focus();
  }
  askFor(first, []);
  const shown = dialog(near, "Roll your dice", () => step);
  close = () => shown.close();
  await new Promise((resolve) => shown.addEventListener("close", resolve));
}

/**
 * @param {Session} session @param {Api.Needs} needs @param {(faces: number[]) => unknown} enter
 * @param {(faces: number[]) => unknown} leave Moot rolls whatever comes after these faces.
 */
function facesForm(session, { participant, purpose, count, sides, labels }, enter, leave) {
  const wanted = labels ? counted(count, "die", "dice") : `${count}d${sides}`;
  const who = session.play?.conflict.cast.find(({ id }) => id === participant)?.name;
  const [box, tray] = [
    textBox({ required: true, dir: "ltr", placeholder: labels?.join(" ") ?? "With spaces between" }),
    h("div.tray"),
  ];
  function show(/** @type {number[]} */ faces) {
    const unrolled = Array.from({ length: count - faces.length }, () => die(sides, "", "unrolled"));
    fill(tray, faces.length > 0 && dice({ sides, faces, labels }), unrolled);
  }
  box.oninput = () => {
    try {
      show(facesIn(box.value, { sides, labels }));
    } catch {
      // It is said what is wrong when the dice are used.
    }
  };
  show([]);
  function typed(advice = "") {
    const faces = facesIn(box.value, { sides, labels });
    if (faces.length === count) return faces;
    throw new Error(`This roll takes ${wanted}, and you typed ${faces.length}.${advice}`);
  }
  const rest = () => leave(box.value.trim() ? typed(" Type them all, or empty the box for Moot to roll it.") : []);
  return form(
    () => enter(typed()),
    h("p", who && [h("bdi", who), " · "], `${label(purpose)}: roll `, h("strong", `${wanted}`)),
    tray,
    field("Faces", box),
    h("div.actions", submit("Use these dice"), button("Let Moot roll the rest", rest)),
  );
}
