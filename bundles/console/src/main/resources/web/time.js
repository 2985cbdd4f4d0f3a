// Times on a recording's timelines. They are whole numbers of up to 64 bits, and nanoseconds on a clock, so they stay BigInts
// wherever they are read out or put in the address.

import { whole } from "./format.js";

const SECOND = 1_000_000_000n;
const DAY = 86_400n * SECOND;

export const WHOLE = Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

const FRACTIONS = WHOLE.slice(0, 27).map((step) => step / 1e9);
const CLOCK = [...FRACTIONS, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, ...WHOLE.slice(0, 16).map((days) => 86400 * days)];

const floorTo = (time, unit) => time - (((time % unit) + unit) % unit);
const fraction = (nanos) => `.${String(nanos).padStart(9, "0")}`.replace(/\.?0*$/, "");

function secondsText(time) {
  const size = time < 0n ? -time : time;
  return `${time < 0n ? "-" : ""}${size / SECOND}${fraction(size % SECOND)}`;
}

/** The date, and the time of day. */
function calendar(time) {
  const second = floorTo(time, SECOND);
  const iso = new Date(Number(second / 1_000_000n)).toISOString();
  return [iso.slice(0, 10), iso.slice(11, 19) + fraction(time - second)];
}

export function exactTime(type, text) {
  const time = BigInt(text);
  return type === "sequence" ? time.toLocaleString("en") : type === "duration" ? `${secondsText(time)} s` : `${calendar(time).join(" ")} UTC`;
}

/** The times that a plot shows. Positions are measured from a round time nearby, so that doubles are exact enough for any zoom. */
export class TimeAxis {
  /** `zoomed({from, to})` gets the ends as the hub reads them, or nulls for everything. */
  constructor(type, from, to, zoomed) {
    const unit = type === "sequence" ? 10n ** 12n : type === "duration" ? 100_000n * SECOND : DAY;
    this.type = type;
    this.scale = type === "sequence" ? 1 : 1e9;
    this.origin = type !== "timestamp" && BigInt(from) > -unit && BigInt(from) < unit ? 0n : floorTo(BigInt(from), unit);
    const margin = BigInt(from) === BigInt(to) ? 1 / this.scale : 0;
    this.range = [this.place(from) - margin, this.place(to) + margin];
    this.steps = type === "sequence" ? WHOLE : type === "timestamp" ? CLOCK : [...FRACTIONS, ...WHOLE];
    this.zoom = (left, right) => zoomed(left == null ? { from: null, to: null } : { from: this.#end(left, Math.floor), to: this.#end(right, Math.ceil) });
  }

  place(time) {
    return Number(BigInt(time) - this.origin) / this.scale;
  }

  timeAt(place, round = Math.round) {
    return this.origin + BigInt(round(place * this.scale));
  }

  #end(place, round) {
    const time = this.timeAt(place, round);
    return this.type === "sequence" ? String(time) : `${secondsText(time)}s`;
  }

  /** On a clock, a second line has the date and the zone wherever the date changes. */
  label(place, previous) {
    const time = this.timeAt(place);
    if (this.type !== "timestamp") return this.type === "sequence" ? whole(time) : `${secondsText(time)} s`;
    const [date, clock] = calendar(time);
    return previous != null && calendar(this.timeAt(previous))[0] === date ? clock : `${clock}\n${date} UTC`;
  }
}
