// Pairings: typed, pasted or uploaded, shown as they were read, and then given to the tables.

import { address, get, request } from "/static/js/api.js";
import { attempt, button, field, iconButton, toast } from "/static/js/controls.js";
import { h, plural, redraw, replace } from "/static/js/dom.js";
import { listing, name } from "./listing.js";

const EXAMPLE =
  "1: Ann Lee v Bob Ray\n2: Cy Young v Di Marsh to 5\n\nor paste cells: Table, Player 1, Player 2, Length, Round";
const ENCODINGS = {
  "": "Unicode or Western",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp932: "Japanese",
  mac_roman: "Macintosh",
};

async function send(body, query) {
  const response = await fetch(address(`pairings?${new URLSearchParams(query)}`), { method: "PUT", body }).catch(() => {
    throw new Error("The hub cannot be reached.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error[0].toUpperCase() + answer.error.slice(1));
  return answer;
}

export function pairingsScreen(states) {
  const text = h("textarea", { rows: 7, placeholder: EXAMPLE, spellcheck: "false", dir: "auto" });
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,text/*" });
  const encoding = h(
    "select",
    {},
    Object.entries(ENCODINGS).map(([value, label]) => h("option", { value }, label)),
  );
  const [preview, waiting] = [h(".stack"), h(".stack")];
  let tournament;

  const cells = ({ table, players, length, round }) => [
    round || new Map(tournament.rules.tags).get("Round") || "",
    table,
    ...players.map((player) => name(player)),
    length ?? (tournament.rules.length || "Money"),
  ];
  const HEADINGS = ["Round", "Table", "Dark", "Light", "Length"];

  async function check(body, options = {}) {
    try {
      const { pairings, notes } = await send(body, { ...options, preview: true });
      const give = async () => {
        await send(body, options);
        [text.value, file.value] = ["", ""];
        replace(preview);
        toast(`${plural(pairings.length, "pairing")} sent.`);
        await load();
      };
      await load();
      replace(
        preview,
        listing(HEADINGS, pairings.map(cells)),
        notes.map((note) => h("p.small.note", {}, note)),
        button("Send to the tables", give, { kind: "primary.large" }),
      );
    } catch (error) {
      replace(preview, h("p.refusal", { role: "alert" }, error.message));
    }
  }

  function stage(booking, first) {
    const state = states.get(booking.table);
    if (!state?.online) return state?.position ? "Table is offline" : "Table has not joined";
    return first && state.ready ? "Set up" : state.live || state.offered || !first ? "After the match" : "Soon";
  }

  function show() {
    const bookings = tournament.bookings.filter((one) => !one.begun);
    const stages = bookings.map((one) => stage(one, bookings.find(({ table }) => table === one.table) === one));
    const withdraw = ({ id }) =>
      iconButton("Withdraw", "bin", () => request("DELETE", `pairings/${id}`).then(load), { kind: "round.plain" });
    redraw(waiting, [bookings, stages], () =>
      bookings.length
        ? listing(
            [...HEADINGS, "", ""],
            bookings.map((one, i) => [...cells(one), h("span.quiet", {}, stages[i]), withdraw(one)]),
          )
        : h("p.quiet", {}, "None. A pairing waits here until its match begins."),
    );
  }

  const load = async () => ((tournament = await get("tournament")), show());
  const checkFile = async () =>
    file.files[0] && check(await file.files[0].arrayBuffer(), encoding.value && { encoding: encoding.value });
  text.addEventListener("input", () => replace(preview));
  file.addEventListener("click", () => (file.value = "")); // so that the same file, mended, is read again
  for (const control of [file, encoding]) control.addEventListener("change", attempt(checkFile));

  let seen;
  function update() {
    const now = JSON.stringify(
      [...states.values()].map(({ next, ready, online, live }) => [next, ready, online, live]),
    );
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
        "section.panel.stack",
        {},
        field("Type or paste the pairings", text),
        h(
          ".row",
          {},
          button("Check them", () => check(text.value)),
        ),
        h(".pair", {}, field("Or upload a CSV file", file), field("Its encoding", encoding)),
        preview,
      ),
      h("h2", {}, "Waiting"),
      waiting,
    ),
  };
}
