// Follows the hub's status, and shows the view that the address names.

import { get, poll, token } from "./api.js";
import { age, clock } from "./format.js";
import { ingestion } from "./ingestion.js";
import { plugins } from "./plugins.js";
import { recordings } from "./recordings.js";
import { tables } from "./tables.js";

const VIEWS = new Map(Object.entries({ ingestion, recordings, tables, plugins }));
const KEPT_SAMPLES = 600;

const [main, state, lost] = ["main", "#state", "#lost"].map((selector) => document.querySelector(selector));
let live = null;
let leaving = new AbortController();
let listener = null;
let lastHeard = null;

function route() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    token.set(linked);
    history.replaceState(null, "", "#ingestion");
  }
  const [, wanted, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const name = VIEWS.has(wanted) ? wanted : "ingestion";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  leaving.abort();
  leaving = new AbortController();
  main.replaceChildren();
  main.className = name;
  // A view may return a function, which then gets every status.
  listener = VIEWS.get(name)(main, new URLSearchParams(query), leaving.signal);
  if (live) listener?.(live);
}

function showConnection(problem) {
  const loading = problem?.status === 503;
  state.className = `badge ${!problem ? "good" : loading ? "warn" : "bad"}`;
  state.textContent = !problem ? `Up ${age(live.status.uptime_seconds)}` : loading ? "Loading" : "Disconnected";
  lost.hidden = !problem;
  lost.className = `notice ${loading ? "warn" : "bad"}`;
  lost.textContent = loading
    ? "The hub is loading its journal, or stopping."
    : `The hub does not answer${lastHeard ? `; what you see is from ${clock(lastHeard)}` : ""}. Trying again every second.`;
  main.ariaBusy = problem ? "true" : null;
}

addEventListener("hashchange", route);
route();
poll(async () => {
  let fresh;
  try {
    fresh = await get("live", { run: live?.run, after: live?.samples.at(-1)?.number }, 5000);
  } catch (problem) {
    return showConnection(problem);
  }
  const earlier = fresh.run === live?.run ? live.samples : [];
  live = { ...fresh, samples: [...earlier, ...fresh.samples].slice(-KEPT_SAMPLES) };
  lastHeard = Date.now() / 1000;
  showConnection(null);
  listener?.(live);
});
