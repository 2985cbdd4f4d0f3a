// Calls to the hub, and the token that they carry.

import { parameters } from "./address.js";
import { Component } from "./dom.js";

const KEY = "millrace-token";

/** Waiting this many times as long as the hub took keeps the page under 2% of the hub's time. */
const PATIENCE = 50;

const TYPING_MILLIS = 120;

export const token = {
  get: () => sessionStorage.getItem(KEY),
  set: (value) => (value ? sessionStorage.setItem(KEY, value) : sessionStorage.removeItem(KEY)),
};

export const address = (route, values = {}) => `api/${route}?${parameters(values)}`;

/** The hub's messages name a setting as ‹memory-limit›, which users know as a flag. */
export const spelled = (message) => message.replace(/‹([a-z-]+)›/g, "--$1");

/** Fails with an error that has the hub's message and status, or with no status if there was no answer. */
export async function call(route, values, { method = "GET", millis = 60_000, secret = token.get() } = {}) {
  const headers = secret ? { Authorization: `Bearer ${secret}` } : {};
  const response = await fetch(address(route, values), { method, headers, signal: AbortSignal.timeout(millis) });
  if (!response.ok) throw Object.assign(new Error(spelled((await response.text()).trim())), { status: response.status });
  return response.json();
}

/**
 * Asks the hub again and again while the page is visible, one call at a time, and at once when `values` change.
 * Its child is a function of {answer, problem, refresh}. An answer stays until the hub gives another or refuses the question.
 * `more(answer)` adds values from the last answer, and `merge(old, fresh)` makes the answer to keep.
 */
export class Polled extends Component {
  #timer;
  #running = false;
  #wanted = false;
  #gone = false;

  refresh = async () => {
    clearTimeout(this.#timer);
    this.#wanted = true;
    if (this.#running) return;
    this.#running = true;
    let answer, problem;
    while (this.#wanted && !this.#gone) {
      this.#wanted = false;
      const { route, values, more, millis } = this.props;
      [answer, problem] = await call(route, { ...values, ...more?.(this.state.answer) }, { millis }).then((fresh) => [fresh], (error) => [null, error]);
    }
    this.#running = false;
    if (this.#gone) return;
    const refused = problem?.status && problem.status !== 503;
    const old = this.state.answer;
    this.setState({ problem, answer: problem ? (refused ? null : old) : this.props.merge?.(old, answer) ?? answer });
    this.#timer = setTimeout(this.#resume, Math.max(this.props.pause ?? 1000, PATIENCE * (answer?.millis ?? 0)));
  };

  #resume = () => document.hidden || this.refresh();

  componentDidMount() {
    document.addEventListener("visibilitychange", this.#resume);
    this.refresh();
  }

  componentDidUpdate(before) {
    if (JSON.stringify(before.values) === JSON.stringify(this.props.values)) return;
    clearTimeout(this.#timer);
    this.#wanted = true;
    // A request for each typed key would only delay the answer for the last key.
    if (document.activeElement?.type === "search") this.#timer = setTimeout(() => this.#wanted && this.refresh(), TYPING_MILLIS);
    else this.refresh();
  }

  componentWillUnmount() {
    this.#gone = true;
    clearTimeout(this.#timer);
    document.removeEventListener("visibilitychange", this.#resume);
  }

  render({ children }, { answer, problem }) {
    return children({ answer, problem, refresh: this.refresh });
  }
}
