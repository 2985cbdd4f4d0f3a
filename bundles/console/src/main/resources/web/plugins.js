// The plug-ins with their states, and the switches of strategies and subscribers.

import { link } from "./address.js";
import { Polled, call } from "./api.js";
import { Component, Fragment, badge, card, h, notice, quiet, table } from "./dom.js";
import { bytes, count, percent, whole } from "./format.js";
import { Unlock } from "./unlock.js";

const TONES = { active: "good", running: "good", syncing: "warn", holding: "warn", failed: "bad" };
const KEPT_READINGS = 6;

const state = (name) => badge(name, TONES[name] ?? "plain");

const remember = (old, fresh) => ({ ...fresh, readings: [...(old?.readings ?? []), { time: performance.now(), subscribers: fresh.subscribers }].slice(-KEPT_READINGS) });

/** A subscriber's share of one core over the last few readings. */
function cost({ name, busy_nanos: busy }, readings) {
  const [first, last] = [readings[0], readings.at(-1)];
  const before = first.subscribers.find((one) => one.name === name);
  return before && last.time > first.time ? percent(Math.max(0, busy - before.busy_nanos) / 1e6 / (last.time - first.time)) : "–";
}

function strategies(status, action) {
  return table(["Name", "State", ["Details", "text"], ["", "number"]], status.strategies.map((one) => [
    one.name,
    state(one.failure ? "failed" : one.active ? "active" : "available"),
    one.failure ?? (one.active && [one.uses_workers && `${count(status.settings.workers, "worker")}, `, `a queue of ${count(status.settings.queue_messages, "message")}`]),
    !one.active && action("Switch", "strategy", one.name),
  ]), ([name]) => name);
}

function subscribers(status, action) {
  const all = [...status.subscribers, ...status.unstarted.map((name) => ({ name, state: "available" }))].sort((a, b) => a.name.localeCompare(b.name));
  const numbers = ["Commits behind", "Queued", "Events", "Share of a core"].map((title) => [title, "number"]);
  const button = (one) => (one.failure ? action("Restart", "subscriber/start", one.name)
    : ["paused", "available"].includes(one.state) ? action("Start", "subscriber/start", one.name) : action("Stop", "subscriber/stop", one.name));
  return table(["Name", "State", ...numbers, ["Last error", "text"], ["", "number"]], all.map((one) => (one.state === "available"
    ? [one.name, state(one.state), "", "", "", "", "", button(one)]
    : [h("a", { href: link("tables", { name: one.name }) }, one.name), state(one.state), whole(one.lag_commits), bytes(one.queued_bytes), whole(one.events), cost(one, status.readings), one.failure, button(one)])),
  (_, i) => all[i].name);
}

export class Plugins extends Component {
  checkRole = async () => this.setState({ role: (await call("role").catch(() => ({}))).role ?? "unknown" });

  componentDidMount() {
    this.checkRole();
  }

  async change(route, name, refresh) {
    let refusal;
    try {
      await call(route, { name }, { method: "POST", millis: 15_000 });
    } catch (problem) {
      // Only a refusal shows that nothing has changed.
      refusal = problem.status < 500 ? `The hub refused: ${problem.message}.` : "The hub's reply did not come, so the change may or may not have been made. The tables show the state as the hub reports it.";
      if (problem.status) this.checkRole();
    }
    this.setState({ refusal });
    refresh();
  }

  render(_, { role, refusal }) {
    return h(Polled, { route: "plugins", merge: remember }, ({ answer: status, refresh }) => {
      if (!status) return null;
      const action = (label, route, name) => h("button", { name: `${route.split("/")[0]} ${name}`, disabled: role !== "admin", onClick: () => this.change(route, name, refresh) }, label);
      const readers = [["converter", status.converters], ["importer", status.importers]].flatMap(([kind, all]) => Object.entries(all).map(([name, text]) => [name, kind, state(text)]));
      const problems = Object.entries(status.problems).map(([file, reason]) => [file, state("failed"), reason]);
      return h(Fragment, {},
        role && role !== "admin" && h(Unlock, { needs: "admin", unlocked: this.checkRole }, "To change anything, enter a token with the role admin, such as the one in the hub's file admin-token."),
        card("Subscribers", h("div.scroll", { id: "subscribers" }, subscribers(status, action))),
        h("div.pair", {},
          card("Ingestion strategies", h("div.scroll", { id: "strategies" }, strategies(status, action))),
          card("Converters and importers", h("div.scroll", { id: "converters" }, table(["Name", "Kind", "State"], readers)), quiet("A converter or importer starts when a file needs it."))),
        problems.length > 0 && card("Plug-in files with problems", h("div.scroll", { id: "files" }, table(["File", "State", ["Reason", "text"]], problems))),
        refusal && notice("bad", "refusal", refusal));
    });
  }
}
