// The ids by which a table's Discord or Slack channel mentions this seat.

/** @import {Session} from "../api/session.js" */
import { field, form, submit, textBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/** @param {Session} session */
export async function handlesPanel({ client }) {
  const [discord, slack] = ["discord", "slack"].map((service) => textBox({ "data-field": service, dir: "ltr" }));
  const saved = h("span.hint", { role: "status" });
  /** @param {{discord?: string | null, slack?: string | null}} handles */
  const show = (handles) => ([discord.value, slack.value] = [handles.discord ?? "", handles.slack ?? ""]);

  async function save() {
    fill(saved);
    show(await client.call("PUT /v1/me/handles", {}, { discord: discord.value, slack: slack.value }));
    fill(saved, "Saved.");
  }

  show(await client.call("GET /v1/me/handles"));
  const fields = form(
    save,
    field("Discord user ID", discord),
    field("Slack member ID", slack),
    h("div.actions", submit("Save my IDs", ""), saved),
  );
  fields.oninput = () => fill(saved);
  return h(
    "section.panel",
    h("h2", "Mention me in chat"),
    h(
      "p.hint",
      "If the GM has connected a channel, it mentions you when it is your turn. Copy the ID from your profile there;",
      " in Discord, turn on Developer Mode first.",
    ),
    fields,
  );
}
