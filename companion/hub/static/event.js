// The event's name and round, the rules of its matches, and the public delay.

import { get, request } from "/static/js/api.js";
import { attempt, field, toast } from "/static/js/controls.js";
import { h, replace } from "/static/js/dom.js";
import { settingsForm } from "/static/js/settings.js";

export function eventScreen() {
  const panel = h(".panel.event");

  attempt(async () => {
    const tournament = await get("tournament");
    const delay = h("input", {
      type: "number",
      inputmode: "numeric",
      min: 0,
      max: 600,
      step: "any",
      value: tournament.delay,
    });
    const save = async (rules) => {
      await request("PUT", "tournament", { rules, delay: Number(delay.value) });
      toast("Saved. It holds for every pairing whose match has yet to begin.");
    };
    // It is a table's own form, less what is true of one match only.
    const form = settingsForm(tournament.rules, [], "Save", save, ["dark", "light"]);
    const part = (name) => form.querySelector(`[name="${name}"]`).closest(".pair");
    part("name0").hidden = part("score0").hidden = true;
    form.querySelector("[name=engine]").closest("fieldset").style.display = "none";
    const header = part("tag Event").closest("details");
    form.prepend(part("tag Event"));
    header.replaceWith(field("Seconds by which the public view is delayed", delay));
    replace(panel, form);
  })();

  return { element: h(".page", {}, panel) };
}
