// The devices and bots that hold a token for this seat.

/** @import {Session} from "../api/session.js" */
import { ask, button, field, form, submit, textBox } from "../ui/controls.js";
import { h, painter } from "../ui/dom.js";
import { showLink } from "../ui/links.js";
import { day } from "../ui/words.js";

/** @param {Session} session */
export async function devicesPanel(session) {
  const { client } = session;
  const [list, name] = [h("ul.rows"), nameBox("")];
  const paint = painter(list);
  const node = h(
    "section.panel",
    h("h2", "Devices and bots"),
    list,
    form(add, h("h3", "Add one"), field("Name", name), h("div.actions", submit("Make its link", ""))),
  );
  let { seats } = session;

  async function read() {
    const { items } = await client.call("GET /v1/me/devices");
    paint(items, () => items.map(row));
  }

  async function add() {
    const { link } = await client.call("POST /v1/me/devices", {}, { name: name.value });
    const advice = "Open this on that device, or give it to the bot. It is your own seat, so show it to nobody.";
    showLink(node, `Link for ${name.value.trim()}`, link, advice);
    name.value = "";
    await read();
  }

  /** @param {Api.Device} device */
  function row(device) {
    const [called, ids] = [device.name ?? "Unnamed device", { device: device.id }];
    const facts = [device.current && "This one", device.created_at && `Added ${day(device.created_at)}`];
    function rename() {
      const box = nameBox(device.name ?? "");
      ask(node, `Rename ${called}`, field("Name", box), submit("Save"), () =>
        client.call("PATCH /v1/me/devices/{device}", ids, { name: box.value }).then(read),
      );
    }
    const revoke = () =>
      ask(node, `Revoke ${called}`, h("p", "It loses your seat at once."), submit("Revoke", "danger"), () =>
        client.call("DELETE /v1/me/devices/{device}", ids).then(read),
      );
    return h(
      "li.row",
      h("span.grow", h("strong", called), h("span.hint", facts.filter(Boolean).join(" · "))),
      button("Rename", rename, { class: "quiet", "aria-label": `Rename ${called}` }),
      !device.current && button("Revoke", revoke, { class: "quiet", "aria-label": `Revoke ${called}` }),
    );
  }

  /** The session reads the seats again whenever a token changes. */
  function update() {
    if (seats !== (seats = session.seats)) read().catch(session.failed);
  }

  await read();
  return { node, update };
}

/** @param {string} value */
const nameBox = (value) => textBox({ value, required: true, maxlength: 120, placeholder: "Phone" });
