// The page's address, which names all that is shown: #view?key=value.

export function parameters(values) {
  return new URLSearchParams(Object.entries(values).flatMap(([key, value]) =>
    [value].flat().filter((one) => one != null && one !== "").map((one) => [key, one])));
}

export const link = (view, values = {}) => `#${view}?${parameters(values)}`.replace(/\?$/, "");

export function current() {
  const [, view, text] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const search = new URLSearchParams(text);
  return { view, query: { ...Object.fromEntries(search), run: search.getAll("run") } };
}

/** The address of this view, with some values changed. */
export const changed = (values) => link(current().view, { ...current().query, ...values });

/** Changes values in the address, as a step that the browser's Back button undoes. */
export function go(values) {
  location.hash = changed(values);
}

/** Changes values without a step in the browser's history, so that Back does not undo each typed key. */
export function amend(values) {
  history.replaceState(null, "", changed(values));
  dispatchEvent(new Event("hashchange"));
}
