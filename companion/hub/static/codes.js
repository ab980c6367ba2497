// The code with which each table joins, and the addresses for watchers and the director.

import { get } from "/static/js/api.js";
import { attempt, button, field } from "/static/js/controls.js";
import { h, replace } from "/static/js/dom.js";

export function codesScreen(states) {
  const count = h("input", { type: "number", min: 1, max: 500, value: Math.max(8, ...states.keys()) });
  const host = h("select");
  const [list, cards, advice] = [h("ul.codes"), h("ul.cards"), h("p.note.unprinted")];

  async function load() {
    if (!count.reportValidity()) return;
    const found = await get(
      `codes?${new URLSearchParams({ tables: count.value || 8, ...(host.value && { host: host.value }) })}`,
    );
    if (!host.value)
      replace(
        host,
        found.hosts.map((one) => h("option", {}, one)),
      );
    advice.textContent =
      found.hosts[0] === "127.0.0.1" ? "Start the hub with --lan for other machines to reach it." : "";
    replace(
      list,
      found.codes.map((code, i) =>
        h(
          "li",
          {},
          h("b", {}, `Table ${i + 1}`),
          h("code", {}, code),
          states.get(i + 1)?.online && h("span.tag.unprinted", {}, "Joined"),
        ),
      ),
    );
    replace(
      cards,
      found.cards.map(({ name: role, purpose, url, picture }) =>
        h(
          role === "director" ? "li.unprinted" : "li",
          {},
          h("h2", {}, role),
          h("img", { src: picture, alt: `QR code for the ${role}` }),
          h("p", {}, purpose),
          h("p.url", {}, url),
        ),
      ),
    );
  }

  let seen;
  function update() {
    const now = [...states.values()].map(({ online }) => online).join();
    if (now !== seen) attempt(load)();
    seen = now;
  }
  update();
  return {
    update,
    element: h(
      ".page",
      {},
      h(
        "p.quiet.unprinted",
        {},
        "Type a table’s code into its page, under Menu and Tournament, or start it with ",
        h("code", {}, "--hub CODE"),
        ". It remembers the code. Keep the codes from the players.",
      ),
      advice,
      h(".pair.unprinted", { onchange: attempt(load) }, field("Tables", count), field("The hub’s address", host)),
      list,
      cards,
      h(
        ".row.unprinted",
        {},
        button("Print", () => print(), { icon: "print" }),
      ),
    ),
  };
}
