// Numbers as people read them.

const three = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function scaled(value, units) {
  let power = 0;
  for (; Math.abs(value) >= 999.5 && power < units.length - 1; power++) value /= 1000;
  return three.format(value) + units[power];
}

export const whole = (value) => Math.round(value).toLocaleString("en");
export const short = (value) => scaled(value, ["", "k", "M", "G"]);
export const bytes = (value) => scaled(value, [" B", " kB", " MB", " GB", " TB"]);
export const seconds = (value) => (value ? scaled(value * 1e6, [" µs", " ms", " s"]) : "0");
export const percent = (share) => `${share < 0.1 ? +(100 * share).toFixed(1) : Math.round(100 * share)}%`;
export const count = (value, one, many = `${one}s`) => `${whole(value)} ${value === 1 ? one : many}`;

/** Any measurement, with digits enough to show a difference of `step`. JSON has the infinities as strings. */
export function number(value, step) {
  const size = Math.abs(value);
  if (!Number.isFinite(size)) return String(value);
  const digits = step > 0 && size ? Math.min(15, Math.ceil(Math.log10(size / step)) + 1) : 0;
  return size >= 1e9 || (size && size < 1e-4)
    ? value.toExponential(Math.max(3, digits - 1))
    : value.toLocaleString("en", { maximumSignificantDigits: Math.max(6, digits) });
}

export function age(total) {
  const [days, hours, minutes] = [total / 86400, (total / 3600) % 24, (total / 60) % 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  return hours ? `${hours} h ${minutes} min` : minutes ? `${minutes} min` : `${total} s`;
}

/** The local time of day, from seconds since 1970. */
export const clock = (time, digits) =>
  new Date(1000 * time).toLocaleTimeString("en-GB", digits && { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: digits });

/** A time on one of a recording's timelines, finely enough to tell apart two that differ by the step. */
export function time(type, value, step) {
  if (type === "sequence") return whole(value);
  const digits = Math.min(9, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  if (type === "duration") return `${+value.toFixed(digits)} s`;
  const iso = new Date(1000 * Math.floor(value)).toISOString();
  if (step >= 86400) return iso.slice(0, 10);
  if (step >= 3600) return `${iso.slice(5, 10)} ${iso.slice(11, 16)}`;
  return iso.slice(11, 19) + (value - Math.floor(value)).toFixed(Math.min(digits, 6)).slice(1);
}
