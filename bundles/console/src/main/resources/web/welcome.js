// What an empty hub shows, and the addresses that others reach it by.

import { h, quiet, snippet } from "./dom.js";

/** A hub on all interfaces calls itself 127.0.0.1, which is no use to a browser elsewhere. */
function hubUrl(live) {
  return location.hostname === "localhost" ? live.url : live.url.replace(/\/\/.*(?=:\d+\/)/, `//${location.hostname}`);
}

/** The link that opens a run in Rerun's viewer, perhaps at a time. */
export const viewerLink = (live, run, when) => hubUrl(live).replace(/\/proxy$/, "") + run.link + (when ? `#when=${when}` : "");

export const webViewerUrl = (run) => `rerun+${location.origin}${run.link}`;

export const isEmpty = ({ status }) => !status.ingest.messages && !status.memory.store_bytes && !status.memory.table_bytes && !status.journal?.bytes;

export function welcome(live) {
  const url = JSON.stringify(hubUrl(live));
  return h("section.card", { id: "welcome" }, h("h2", {}, "Nothing has arrived yet"),
    quiet("Run either of these programs, and its data will appear here."),
    h("div.pair", {},
      h("div", {}, h("h3", {}, "Python"), snippet(`import math
import rerun as rr

rr.init("my_robot")
rr.connect_grpc(${url})
for frame in range(1000):
    rr.set_time("frame", sequence=frame)
    rr.log("arm/angle", rr.Scalars(math.sin(frame / 50)))`)),
      h("div", {}, h("h3", {}, "Java"), snippet(`// import dev.millrace.sdk.*;
var url = ${url};
try (var rec = Recording.builder("my_robot").connect(url).open()) {
  for (int frame = 0; frame < 1000; frame++) {
    rec.setSequence("frame", frame);
    rec.log("arm/angle", Scalars.of(Math.sin(frame / 50.0)));
  }
}`))));
}
