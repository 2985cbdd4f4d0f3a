// The only way in which this page makes elements. Strings become text, and never markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Replaces an element's content, unless that is the same or the user is selecting text in it. */
export function fill(element, ...children) {
  const fresh = element.cloneNode(false);
  fresh.append(...present(children));
  const selection = getSelection();
  if (fresh.isEqualNode(element) || (!selection.isCollapsed && element.contains(selection.anchorNode))) return;
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  element.replaceChildren(...fresh.childNodes);
  if (focused) element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

export const card = (title, ...content) => h("section.card", {}, h("h2", {}, title), content);

export const quiet = (...content) => h("p.quiet", {}, content);

export const badge = (text, tone) => h(`span.badge.${tone}`, {}, text);

/** Each column is a title, or [title, class]. */
export function table(columns, rows) {
  const cell = (tag, content, i) => h(Array.isArray(columns[i]) ? `${tag}.${columns[i][1]}` : tag, {}, content);
  return h("table", {},
    h("thead", {}, h("tr", {}, columns.map((column, i) => cell("th", Array.isArray(column) ? column[0] : column, i)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((content, i) => cell("td", content, i))))));
}

/** Something to type elsewhere. */
export function snippet(text) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  return h("div.snippet", {}, h("pre", {}, text), navigator.clipboard && h("button", { onclick: copy }, "Copy"));
}
