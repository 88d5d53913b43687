// The form for one character outside any conflict. What is typed waits, until a reload, for the GM to come back to it.

/** @import {Roster} from "./roster.js" */
import { button, field, form, submit } from "../ui/controls.js";
import { fill, h, painter } from "../ui/dom.js";
import { isolated } from "../ui/words.js";
import { folded } from "./roster.js";
import { filled } from "./schema.js";

/** @typedef {{sheet: any, seat: string | null, template: boolean}} Edit */

/** By table and page, only the fields that were changed, so that they fit on a sheet that play has changed since. @type {Map<string, Partial<Edit>>} */
const unsaved = new Map();

/** @param {Roster} roster */
const pageOf = ({ session }) => `${session.table.id} ${session.page}`;

/** @param {Roster} roster */
export const discardEdits = (roster) => unsaved.delete(pageOf(roster));

/** The fields of `after` that differ. @param {Record<string, unknown>} before @param {Record<string, unknown>} after */
export const changes = (before, after) =>
  Object.fromEntries(
    Object.entries(after).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])),
  );

/**
 * @param {Roster} roster @param {Edit} start @param {(id: string) => unknown} open Goes to another character.
 * @param {(edit: Edit, stored: () => void) => unknown} save
 */
export function characterForm(roster, start, open, save) {
  const [node, page] = [h("div"), pageOf(roster)];
  const forget = () => void unsaved.delete(page);

  function draw() {
    const { sheet, seat, template } = { ...start, ...unsaved.get(page) };
    const card = roster.card({ ...start.sheet, ...sheet }, seat);
    const box = h("input", { type: "checkbox", checked: template });
    const [namesakes, state] = [h("div.editor"), h("span.buttons")];
    const [paintNamesakes, paintState] = [painter(namesakes), painter(state)];
    const edit = () => ({ ...card.finished(), template: box.checked });

    function follow() {
      const now = edit();
      const changed = changes(filled(roster.sheet, start.sheet), now.sheet);
      const { sheet: _, ...others } = changes(start, now);
      const isChanged = Object.keys({ ...changed, ...others }).length > 0;
      if (isChanged) unsaved.set(page, { ...others, sheet: changed });
      else forget();
      const discard = button("Discard the changes", () => (forget(), draw()), { class: "quiet" });
      paintState(isChanged, () => isChanged && [h("span.hint", "Not saved yet."), discard]);
      const twin = roster.characters.find(
        ({ id, name }) => id !== now.sheet.id && folded(name) === folded(now.sheet.name),
      );
      paintNamesakes([twin?.id, "name" in changed], () => twin && "name" in changed && namesake(twin));
    }
    const about = "Play never changes a template. A conflict gets numbered copies, such as Soldier 1 to 12.";
    const fields = form(
      () => save(edit(), forget),
      card.node,
      namesakes,
      h("div", field("A template", box), h("p.hint", about)),
      h("div.actions", submit("Save"), state),
    );
    fields.addEventListener("input", follow);
    if (unsaved.has(page)) follow();
    fill(node, fields);
  }

  /** @param {Api.Character} character */
  const namesake = ({ id, name }) =>
    h(
      "p.notice",
      h("span.grow", `The roster already has ${isolated(name)}. Saving makes a second of that name.`),
      button("Open that one instead", () => (forget(), open(id))),
    );
  draw();
  return node;
}
