// Turns the pages of a long list. The page's number is in the address, where it counts from 1.

import { go } from "./address.js";
import { h } from "./dom.js";
import { whole } from "./format.js";

/** The page's number for the hub, which counts from 0. */
export const pageOf = (query) => (/^[1-9]\d{0,11}$/.test(query.page) ? query.page - 1 : 0);

/** A button that has no page to go to is only marked as disabled, since disabling it would take away the focus. */
export function pager(noun, { first_row: first, page_rows: size }, total, ...remarks) {
  const [page, last] = [first / size, Math.max(0, Math.ceil(total / size) - 1)];
  const show = (to) => go({ page: to ? to + 1 : null });
  function turn(label, to) {
    const idle = to === page || to < 0 || to > last;
    return h("button", { type: "button", name: label, "aria-disabled": String(idle), onClick: () => idle || show(to) }, label);
  }
  function jump(event) {
    event.preventDefault();
    const row = parseInt(event.target.elements.row.value.replace(/\D/g, ""));
    if (row) show(Math.min(last, Math.floor((row - 1) / size)));
  }
  return h("form.bar.pager", { id: "pager", onSubmit: jump },
    h("span.quiet", {}, total ? `${noun} ${whole(first + 1)} to ${whole(Math.min(total, first + size))} of ${whole(total)}` : `No ${noun.toLowerCase()}`, ...remarks),
    last > 0 && [
      h("input", { name: "row", inputMode: "numeric", size: 9, placeholder: "Go to row", "aria-label": "Go to row" }),
      turn("First", 0), turn("Previous", page - 1), turn("Next", page + 1), turn("Last", last),
    ]);
}
