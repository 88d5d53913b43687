// Physical dice. The server says which roll it needs next, so the console has to know no game's rolls.

/** @import {Session} from "../api/session.js" */
/** @import {Request} from "./moves.js" */
import { Problem } from "../api/client.js";
import { button, dialog, field, form, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { dice, die } from "../ui/pieces.js";
import { numbersIn } from "../ui/typed.js";
import { label } from "../ui/words.js";

/**
 * Resolves to false if the user gives up.
 * @param {Session} session @param {Element} near @param {(dice: Request) => Promise<unknown>} post
 * @returns {Promise<boolean>}
 */
export async function sendWithOwnDice(session, near, post) {
  /** The dice that are still needed after these, if any. @param {number[]} faces */
  const offer = (faces) =>
    post({ faces, faces_only: true }).then(
      () => null,
      (error) => (error instanceof Problem && error.needs) || Promise.reject(error),
    );
  const first = await offer([]);
  if (!first) return true;
  return new Promise((resolve) =>
    dialog(near, "Roll your dice", (close) => {
      const step = h("div");
      function done() {
        resolve(true);
        close();
      }
      /** @param {Api.Needs} needs @param {number[]} earlier */
      function askFor(needs, earlier) {
        const enter = async (/** @type {number[]} */ faces) => {
          const more = await offer([...earlier, ...faces]);
          more ? askFor(more, [...earlier, ...faces]) : done();
        };
        fill(
          step,
          facesForm(session, needs, enter, () => post({ faces: earlier }).then(done)),
        );
        step.querySelector("input")?.focus();
      }
      askFor(first, []);
      queueMicrotask(() => step.closest("dialog")?.addEventListener("close", () => resolve(false)));
      return step;
    }),
  );
}

/**
 * @param {Session} session @param {Api.Needs} needs @param {(faces: number[]) => unknown} enter
 * @param {() => unknown} leave
 */
function facesForm(session, { participant, purpose, count, sides }, enter, leave) {
  const who = session.play?.conflict.cast.find(({ id }) => id === participant)?.name ?? "The GM";
  const [box, tray] = [textBox({ required: true, placeholder: "With spaces between" }), h("div.tray")];
  // A d10 has a 0 where its 10 should be.
  const read = (/** @type {number} */ face) => (sides === 10 && face === 0 ? 10 : face);
  box.oninput = () => {
    const faces = (box.value.match(/\d+/g) ?? []).map(Number).map(read);
    fill(
      tray,
      faces.length > 0 && dice(sides, faces),
      Array.from({ length: count - faces.length }, () => die(sides, "", "unrolled")),
    );
  };
  box.dispatchEvent(new Event("input"));
  const confirm = () => {
    const faces = numbersIn(box.value).map(read);
    if (faces.length !== count) throw new Error(`This roll takes ${count}d${sides}, and you typed ${faces.length}.`);
    return enter(faces);
  };
  const actions = h("div.actions", submit("Use these dice"), button("Let Moot roll the rest", leave));
  return form(
    confirm,
    h("p", `${who} · ${label(purpose)}: roll `, h("strong", `${count}d${sides}`)),
    tray,
    field("Faces", box),
    actions,
  );
}
