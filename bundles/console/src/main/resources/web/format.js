// Numbers as people read them.

const three = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function scaled(value, units) {
  let power = 0;
  for (; Math.abs(value) >= 999.5 && power < units.length - 1; power++) value /= 1000;
  return three.format(value) + units[power];
}

export const whole = (value) => value.toLocaleString("en", { maximumFractionDigits: 0 });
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
  return hours ? `${hours} h ${minutes} min` : minutes ? `${minutes} min ${Math.floor(total % 60)} s` : `${+total.toFixed(1)} s`;
}

/** The time of day in UTC, from seconds since 1970. */
export const clock = (time) => new Date(1000 * time).toISOString().slice(11, 19);

export const stamp = (time) => `${new Date(1000 * time).toISOString().slice(0, 10)} ${clock(time)} UTC`;
