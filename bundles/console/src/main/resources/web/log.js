// A recording's lines of text, by level, text and the range in view.

import { amend, go } from "./address.js";
import { call } from "./api.js";
import { Component, badge, card, choice, h, searchBox, table } from "./dom.js";
import { count, whole } from "./format.js";
import { pager } from "./pager.js";
import { exactTime } from "./time.js";

const TONES = new Map(Object.entries({ CRITICAL: "bad", ERROR: "bad", WARN: "warn", WARNING: "warn", INFO: "good" }));

class Text extends Component {
  open = async () => {
    const { recording, line } = this.props;
    this.setState({ full: await call("line", { recording, entity: line.entity, row: line.row }).catch((problem) => `${line.text} (${problem.message})`) });
  };

  render({ line }, { full }) {
    return full ?? [line.text, line.cut && h("button.more", { onClick: this.open }, "Show all")];
  }
}

export function log({ log: page, index, timelines }, { recording, level = "", text }) {
  if (!page.total) return null;
  const levels = Object.entries({ ...(level && { [level]: 0 }), ...page.levels }).filter(([name]) => name);
  const time = (line) => (line.time == null ? "none" : exactTime(timelines[index], line.time));
  return card("Text logs",
    h("div.bar", {},
      choice("Level", "level", level, [["", "All levels"], ...levels.map(([name, lines]) => [name, `${name} (${whole(lines)})`])], (chosen) => go({ level: chosen, page: null })),
      searchBox("Search the text", "text", text, (typed) => amend({ text: typed, page: null }))),
    h("div.scroll", { id: "log", key: page.first_row }, table([[index ?? "Time", "time"], "Level", "Entity", ["Text", "text"]],
      page.lines.map((line) => [time(line), line.level && badge(line.level, TONES.get(line.level) ?? "plain"), line.entity, h(Text, { recording, line })]),
      (_, i) => page.lines[i].entity + page.lines[i].row)),
    pager("Lines", page, page.matching, page.matching < page.total && `, out of ${count(page.total, "line")} in all`));
}
