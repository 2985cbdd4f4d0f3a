// Elements, by way of Preact, which changes only what differs. So clicks, focus and selections outlast a refresh.
// Strings become text, and never markup.

import { Component, h as element } from "./preact/preact.module.js";

export { Component, Fragment, render } from "./preact/preact.module.js";

/** A tag may have classes, as in "p.quiet". */
export function h(tag, properties, ...children) {
  if (typeof tag !== "string") return element(tag, properties, ...children);
  const [name, ...classes] = tag.split(".");
  return element(name, classes.length ? { class: classes.join(" "), ...properties } : properties, ...children);
}

export const card = (title, ...content) => h("section.card", {}, h("h2", {}, title), ...content);

export const quiet = (...content) => h("p.quiet", {}, ...content);

export const badge = (text, tone) => h(`span.badge.${tone}`, {}, text);

export const notice = (tone, id, ...content) => h(`p.notice.${tone}`, { id, role: "alert" }, ...content);

/** Each column is a title, or [title, class]. A key keeps a row's elements when the rows move. */
export function table(columns, rows, key = (row, i) => i) {
  const cell = (tag, content, i) => h(Array.isArray(columns[i]) ? `${tag}.${columns[i][1]}` : tag, {}, content);
  return h("table", {},
    h("thead", {}, h("tr", {}, columns.map((column, i) => cell("th", Array.isArray(column) ? column[0] : column, i)))),
    h("tbody", {}, rows.map((row, i) => h("tr", { key: key(row, i) }, row.map((content, j) => cell("td", content, j))))));
}

/** Each option is a value, or [value, label]. */
export function choice(label, id, value, options, choose) {
  return h("select", { "aria-label": label, id, value, onChange: ({ target }) => choose(target.value) },
    options.map((option) => (Array.isArray(option) ? option : [option, option])).map(([own, text]) => h("option", { key: own, value: own }, text)));
}

export const searchBox = (label, id, value, type) =>
  h("input", { type: "search", id, placeholder: label, "aria-label": label, value: value ?? "", onInput: ({ target }) => type(target.value) });

class Snippet extends Component {
  copy = async () => {
    await navigator.clipboard.writeText(this.props.text);
    this.setState({ copied: true });
    setTimeout(() => this.setState({ copied: false }), 1500);
  };

  render({ text }, { copied }) {
    return h("div.snippet", {}, h("pre", {}, text), navigator.clipboard && h("button", { onClick: this.copy }, copied ? "Copied" : "Copy"));
  }
}

/** Something to type elsewhere. */
export const snippet = (text) => h(Snippet, { text });
