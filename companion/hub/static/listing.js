import { h } from "/static/js/dom.js";

/** Rows of cells under their headings. It scrolls sideways on a narrow screen. */
export const listing = (headings, rows) =>
  h(
    ".listing",
    {},
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th.label", {}, heading)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

export const name = (text, won) => h(won ? "bdi.won" : "bdi", {}, text);
