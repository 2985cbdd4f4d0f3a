// Strategies, subscribers and converters, and the switches for the first two.

import { change, get, poll, token } from "./api.js";
import { badge, card, fill, h, quiet, table } from "./dom.js";
import { bytes, count, percent, whole } from "./format.js";

const TONES = { active: "good", running: "good", syncing: "warn", holding: "warn", failed: "bad" };

const state = (name) => badge(name, TONES[name] ?? "plain");

export function plugins(main, query, signal) {
  const [strategies, subscribers, converters, files] = ["strategies", "subscribers", "converters", "files"].map((id) => h("div.scroll", { id }));
  const refusal = h("p.notice.bad", { id: "refusal", role: "alert", hidden: true });
  const secret = h("input", { type: "password", placeholder: "Admin token", ariaLabel: "Admin token", onchange: unlock });
  const locked = h("div.notice.bar", { id: "locked" },
    h("span", {}, "To change anything, open the link that the hub printed, or enter the token from the file admin-token in its data directory."),
    secret, h("button", { onclick: unlock }, "Unlock"));
  const trouble = card("Plug-in files in trouble", files);
  main.append(locked, refusal, card("Subscribers", subscribers), h("div.pair", {}, card("Ingestion strategies", strategies), card("Dataframe converters", converters)), trouble);
  trouble.hidden = locked.hidden = true;
  const readings = [];

  function unlock() {
    if (!secret.value) return;
    token.set(secret.value.replace(/[^!-~]/g, ""));
    secret.value = "";
    refresh();
  }

  function action(label, route, name) {
    async function act() {
      try {
        await change(route, { name });
        refusal.hidden = true;
      } catch (problem) {
        if (problem.status === 401) token.set(null);
        refusal.hidden = false;
        fill(refusal, `Nothing was changed: ${problem.status === 401 ? "that is not this hub's token" : problem.message}.`);
      }
      refresh();
    }
    return h("button", { name: `${route.split("/")[0]} ${name}`, disabled: !token.get(), onclick: act }, label);
  }

  /** Its share of one core over the last few readings. */
  function cost({ name, busy_nanos: busy }) {
    const [{ time, status }, now] = [readings[0], readings.at(-1)];
    const before = status.subscribers.find((one) => one.name === name);
    return before && now.time > time ? percent(Math.max(0, busy - before.busy_nanos) / 1e6 / (now.time - time)) : "–";
  }

  function show(status) {
    locked.hidden = !!token.get();
    fill(strategies, table(["Name", "State", ["Details", "text"], ["", "number"]], status.strategies.map((one) => [
      one.name,
      state(one.failure ? "failed" : one.active ? "active" : "available"),
      one.failure ?? (one.active && [one.uses_workers && `${count(status.settings.workers, "worker")}, `, `a queue of ${whole(status.settings.queue_messages)}`]),
      !one.active && action("Switch", "strategy", one.name),
    ])));
    const numbers = ["Commits behind", "Queued", "Events", "Share of a core"].map((title) => [title, "number"]);
    fill(subscribers, table(["Name", "State", ...numbers, ["Last error", "text"], ["", "number"]], [
      ...status.subscribers.map((one) => [
        h("a", { href: `#tables?${new URLSearchParams({ name: one.name })}` }, one.name),
        state(one.state), whole(one.lag_commits), bytes(one.queued_bytes), whole(one.events), cost(one), one.failure,
        one.state === "paused" ? action("Start", "subscriber/start", one.name) : !one.failure && action("Stop", "subscriber/stop", one.name),
      ]),
      ...status.unstarted.map((name) => [name, state("available"), "", "", "", "", "", action("Start", "subscriber/start", name)]),
    ]));
    fill(converters, table(["Name", "State"], Object.entries(status.converters).map(([name, text]) => [name, state(text)])), quiet("A converter starts when a file needs it."));
    const problems = Object.entries(status.problems);
    trouble.hidden = !problems.length;
    fill(files, table(["File", ["Error", "text"]], problems));
  }

  const refresh = poll(async () => {
    const status = await get("plugins").catch(() => null);
    if (!status) return;
    readings.push({ time: performance.now(), status });
    readings.splice(0, readings.length - 6);
    show(status);
  }, signal);
}
