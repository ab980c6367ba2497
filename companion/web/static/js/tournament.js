// Joining a tournament's hub with its code, and leaving it.

import { get, post, request } from "./api.js";
import { button, field, form, sheet, toast } from "./controls.js";
import { h } from "./dom.js";

export async function tournamentSheet(state) {
  const { table, hub, event, problem } = await get("hub").catch((error) => {
    throw error.status === 404 ? new Error("Only a live table can join a tournament.") : error;
  });
  const join = async ({ code }) => toast(`This is now table ${(await post("hub", { code })).table}.`);
  const code = h("input", {
    name: "code",
    required: true,
    placeholder: "3-kq7m-x2pd-9hfa@192.168.1.5",
    inputmode: "email",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  sheet(
    "Tournament",
    table
      ? [
          h("p", {}, `This is table ${table} `, event ? ["of ", h("bdi", {}, event)] : `at ${hub}`, "."),
          problem && h("p.quiet", {}, `Just now ${problem}. Play goes on, and the hub gets everything later.`),
        ]
      : h("p.quiet", {}, "The hub gets this table’s matches from now on, with their alerts, and can rule on them."),
    state.role === "director"
      ? [
          form(join, field(table ? "Another code" : "This table’s code", code), h("button.primary.large", {}, "Join")),
          table && button("Leave the tournament", () => request("DELETE", "hub"), { kind: "plain.danger" }),
        ]
      : h("p.quiet", {}, "Only this table’s director can change that."),
  );
}
