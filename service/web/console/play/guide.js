// "How to play": the game's primer and glossary.

/** @import {Session} from "../api/session.js" */
import { fold } from "../ui/controls.js";
import { h, painter } from "../ui/dom.js";

const ON_THE_BOARD = "Point at or tap any number, card or tag on the board to learn what it means.";

/** @param {Session} session */
export function guidePanel(session) {
  const text = h("div.stack", { tabindex: 0 });
  const paint = painter(text);

  function update() {
    const { guide } = session;
    if (!guide) return;
    const terms = () => guide.glossary.map(({ term, text }) => h("div", h("dt", term), h("dd", text)));
    paint(guide.id, () => [
      guide.primer.split("\n\n").map((paragraph) => h("p", paragraph)),
      guide.glossary.length > 0 && [h("p.hint", ON_THE_BOARD), fold("Glossary", "glossary", h("dl.stack", terms()))],
      h("p.hint", guide.credit),
    ]);
  }
  return { node: h("div.guide", fold("How to play", "guide", text)), update };
}
