// "How to play": the game's primer and glossary.

/** @import {Session} from "../api/session.js" */
import { fold } from "../ui/controls.js";
import { h, painter } from "../ui/dom.js";

/** @param {Session} session */
export function guidePanel(session) {
  const text = h("div.stack", { tabindex: 0 });
  const [paint, folded] = [painter(text), fold("How to play", "guide", text)];
  const hint = h("span.hint", "or tap any word on the board");
  folded.firstElementChild?.append(" ", hint);

  function update() {
    const { guide } = session;
    hint.hidden = !guide?.glossary.length;
    if (!guide) return;
    const terms = () => guide.glossary.map(({ term, text }) => h("div", h("dt", term), h("dd", text)));
    paint(guide.id, () => [
      guide.primer.split("\n\n").map((paragraph) => h("p", paragraph)),
      guide.glossary.length > 0 && fold("Glossary", "glossary", h("dl.stack", terms())),
      h("p.hint", guide.credit),
    ]);
  }
  return { node: h("div.guide", folded), update };
}
