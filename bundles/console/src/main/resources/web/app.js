// Follows the hub's status, and shows the view that the address names.

import { current } from "./address.js";
import { Polled, token } from "./api.js";
import { Comparison } from "./compare.js";
import { Component, Fragment, h, notice, render } from "./dom.js";
import { age, clock } from "./format.js";
import { Ingestion } from "./ingestion.js";
import { Plugins } from "./plugins.js";
import { Recording } from "./recording.js";
import { Runs } from "./runs.js";
import { Tables } from "./tables.js";
import { Unlock } from "./unlock.js";

const TABS = [["ingestion", "Ingestion"], ["recordings", "Recordings"], ["tables", "Tables"], ["plugins", "Plug-ins"]];
const KEPT_SAMPLES = 600;

/** The tab, and the component that fills it. */
function choose(view, query) {
  if (view === "compare") return ["recordings", Comparison];
  if (view === "recordings") return [view, query.recording ? Recording : Runs];
  return view === "tables" ? [view, Tables] : view === "plugins" ? [view, Plugins] : ["ingestion", Ingestion];
}

function merge(old, fresh) {
  const earlier = fresh.run === old?.run ? old.samples : [];
  return { ...fresh, heard: Date.now() / 1000, samples: [...earlier, ...fresh.samples].slice(-KEPT_SAMPLES) };
}

function connection(live, problem) {
  if (!problem) return live ? ["good", `Up ${age(live.status.uptime_seconds)}`] : ["plain", "Connecting"];
  if (problem.status === 401) return ["warn", "Locked"];
  if (problem.status === 503) return ["warn", "Loading", "The hub is loading its journal, or stopping. Writers wait meanwhile."];
  if (problem.status) return ["bad", "Refused", problem.message];
  return ["bad", "Disconnected", `The hub does not answer${live ? `; what you see is from ${clock(live.heard)} UTC` : ""}. Trying again every second.`];
}

/** A view is drawn again for a new status only if it shows the status. */
class View extends Component {
  shouldComponentUpdate(next) {
    return next.hash !== this.props.hash || next.of === Ingestion || !this.props.live || next.live?.run !== this.props.live.run;
  }

  render({ of, ...properties }) {
    return h(of, properties);
  }
}

function page({ answer: live, problem, refresh }) {
  const { view, query } = current();
  const [tab, of] = choose(view, query);
  const [tone, state, explanation] = connection(live, problem);
  return h(Fragment, {},
    h("header", {},
      h("a.brand", { href: "#ingestion" }, h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), "Millrace"),
      h("nav", {}, TABS.map(([name, title]) => h("a", { href: `#${name}`, "aria-current": name === tab ? "page" : undefined }, title))),
      h(`span.badge.${tone}`, { id: "state", role: "status" }, state)),
    explanation && notice(tone, "lost", explanation),
    h(`main.${tab}`, { "aria-busy": explanation ? "true" : undefined }, problem?.status === 401
      ? h(Unlock, { needs: "read", unlocked: refresh }, token.get() ? `The hub says: ${problem.message}. Enter another token.` : "This hub needs a token. `millrace token create` makes one.")
      : h(View, { key: of.name, of, query, live, hash: location.hash })));
}

function show() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    token.set(linked);
    history.replaceState(null, "", "#ingestion");
  }
  const more = (live) => ({ run: live?.run, after: live?.samples.at(-1)?.number });
  render(h(Polled, { route: "live", more, merge, millis: 5000 }, page), document.querySelector("#app"));
}

addEventListener("hashchange", show);
show();
