// A card with a QR code for each role, and the overlay's address.

import { get, post } from "./api.js";
import { button, confirm, field, sheet, toggle } from "./controls.js";
import { h, replace } from "./dom.js";

const card = ({ role, purpose, url, picture }) =>
  h(
    "li",
    {},
    h("p.label", {}, "Backgammon Companion"),
    h("h2", {}, role),
    h("img", { src: picture, alt: `QR code for the ${role}` }),
    h("p", {}, purpose),
    h("p.url", {}, url),
  );

/** A button for the director of a table that takes a phone as its camera, and else nothing. */
export function cameraOffer() {
  const element = h(".row", { hidden: true });
  const offer = ({ cards, camera }) => {
    const code = cards.find(({ role }) => role === "camera");
    sheet(
      "Be the camera",
      code
        ? h("ul.cards.single", {}, card(code))
        : h("p.quiet", {}, "For a phone’s code, start the table with ", h("code", {}, "--lan"), "."),
      h("a.button", { href: camera, target: "_blank" }, "Use this device’s camera"),
    );
  };
  const show = () => get("invitations").then(offer);
  get("invitations").then(
    ({ camera }) => {
      element.hidden = !camera;
      replace(element, button("Use a phone as the camera", show, { icon: "camera" }));
    },
    () => {},
  );
  return element;
}

export function inviteScreen(state) {
  const cards = h(".stack");

  async function load(host) {
    const { hosts, cards: offered } = await get(host ? `invitations?host=${host}` : "invitations");
    if (!offered.length)
      return replace(
        cards,
        h(
          "p.panel.quiet",
          {},
          "The table answers only on its own machine. Start it with ",
          h("code", {}, "--lan"),
          " to get a code for each role.",
        ),
      );
    const renew = () =>
      confirm("Renew the codes?", "Every other phone becomes a watcher until it scans a new code.", "Renew them", () =>
        post("invitations/renew").then(() => load(host)),
      );
    const printCards = async () => {
      if (!host) await load(hosts.at(-1)); // paper outlasts an IP address, so it gets the table's name
      await Promise.all([...cards.querySelectorAll("img")].map((picture) => picture.decode()));
      print();
    };
    replace(
      cards,
      h("ul.cards", {}, offered.map(card)),
      h(
        ".row.unprinted",
        {},
        button("Print the cards", printCards, { icon: "print", kind: "primary" }),
        state.role === "director" && button("Renew the codes", renew, { icon: "turn" }),
        hosts.length > 1 &&
          h(
            "select.host",
            { "aria-label": "The table’s address", onchange: (event) => load(event.target.value) },
            hosts.map((one) => h("option", { selected: one === host }, one)),
          ),
      ),
    );
  }

  const link = h("input", { readonly: true, onfocus: () => link.select() });
  const delay = h("input", { type: "number", inputmode: "numeric", min: 0, max: 600, value: 0 });
  const withBoard = toggle("Show the board", "board", true);
  const preview = h("a.button", { target: "_blank" }, "Open it");
  function compose() {
    const seconds = Math.min(Math.max(Number(delay.value) || 0, 0), 600);
    const query = String(
      new URLSearchParams({
        ...(seconds && { delay: seconds }),
        ...(!withBoard.querySelector("input").checked && { board: "off" }),
      }),
    );
    link.value = preview.href = `${location.origin}/overlay${query && `?${query}`}`;
  }
  compose();
  load().catch(() => replace(cards, h("p.refusal", {}, "The table cannot be reached.")));

  return {
    element: h(
      ".invite.page",
      {},
      h("h1.unprinted", {}, "Invite"),
      cards,
      h(
        "section.stack.unprinted",
        { oninput: compose },
        h("h2", {}, "Stream"),
        h(
          "p.quiet",
          {},
          "Add this address to OBS as a browser source, 800 by 730. It shows only what a watcher may see.",
        ),
        h(
          ".panel.stack",
          {},
          field("Delay in seconds", delay),
          withBoard,
          h(".address", {}, field("Overlay address", link), preview),
        ),
      ),
    ),
  };
}
