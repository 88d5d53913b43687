// Stepping through a conflict's earlier versions.

/** @import {Play, Session} from "../api/session.js" */
import { h } from "../ui/dom.js";

/** @param {Session} session */
export function historyBar(session) {
  const slider = h("input", { type: "range", min: 1, "aria-label": "History" });
  slider.oninput = () => look(session, slider.valueAsNumber);
  const node = h("div.history", step(session, "‹", "Step back", -1), slider, step(session, "›", "Step forward", 1));

  /** @param {Play} play */
  function update({ conflict, past }) {
    slider.max = String(conflict.version);
    slider.valueAsNumber = (past?.entry ?? conflict).version;
    node.hidden = conflict.version === 1;
  }
  return { node, update };
}

/** @param {Session} session @param {string} arrow @param {string} name @param {number} by */
export function step(session, arrow, name, by) {
  const onclick = () => look(session, (session.at ?? latest(session)) + by);
  return h("button.quiet", { "aria-label": name, "data-key": name, "data-repeats": true, onclick }, arrow);
}

/** @param {Session} session */
const latest = ({ play }) => play?.conflict.version ?? 1;

/** @param {Session} session @param {number} version */
const look = (session, version) => session.lookAt(version < latest(session) ? Math.max(version, 1) : null);
