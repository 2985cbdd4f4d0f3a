// Calls to the hub, and the admin token.

const KEY = "millrace-token";

export const token = {
  get: () => sessionStorage.getItem(KEY),
  set: (value) => (value ? sessionStorage.setItem(KEY, value) : sessionStorage.removeItem(KEY)),
};

export const address = (route, parameters = {}) =>
  `api/${route}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null))}`;

/** Fails with an error that has the hub's message and status, or with no status if there was no answer. */
async function call(route, parameters, options) {
  const headers = token.get() ? { Authorization: `Bearer ${token.get()}` } : {};
  const response = await fetch(address(route, parameters), { headers, ...options });
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response.json();
}

export const get = (route, parameters, millis = 60_000) => call(route, parameters, { signal: AbortSignal.timeout(millis) });

export const change = (route, parameters) => call(route, parameters, { method: "POST" });

/**
 * Calls `read` again and again while the page is visible, one call at a time. It may return the
 * milliseconds to wait. The result has it called at once, with earlier answers marked as stale.
 */
export function poll(read, signal) {
  let timer, running = false, wanted = false;
  async function now() {
    clearTimeout(timer);
    wanted = true;
    if (running) return;
    running = true;
    let pause;
    try {
      while (wanted && !signal?.aborted) {
        wanted = false;
        pause = await read(() => wanted || signal?.aborted);
      }
    } finally {
      running = false;
      if (!signal?.aborted) timer = setTimeout(() => document.hidden || now(), pause ?? 1000);
    }
  }
  document.addEventListener("visibilitychange", () => document.hidden || now(), { signal });
  now();
  return now;
}
