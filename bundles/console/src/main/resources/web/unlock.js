// Asks for a token, and keeps it only if the hub knows it.

import { call, token } from "./api.js";
import { Component, h } from "./dom.js";

export class Unlock extends Component {
  submit = async (event) => {
    event.preventDefault();
    const input = event.target.elements.secret;
    const secret = input.value.replace(/[^!-~]/g, "");
    let refusal;
    try {
      const { role, token: known } = await call("role", {}, { secret });
      if (!known) refusal = "That is not a token of this hub.";
      else if (this.props.needs === "admin" && role !== "admin") refusal = `That token has the role ${role}, and changes need admin.`;
    } catch (problem) {
      refusal = problem.status ? `Refused: ${problem.message}.` : "The hub does not answer.";
    }
    this.setState({ refusal });
    input.value = "";
    if (refusal) return;
    token.set(secret);
    this.props.unlocked();
  };

  render({ children }, { refusal }) {
    return h("form.notice.bar", { id: "locked", onSubmit: this.submit },
      h("span", {}, children),
      h("input", { type: "password", name: "secret", placeholder: "Token", "aria-label": "Token", required: true }),
      h("button", {}, "Unlock"),
      refusal && h("strong.refusal", { role: "alert" }, refusal));
  }
}
