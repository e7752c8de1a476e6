// The choice of an agent, which is remembered for each kind of game.

import { field } from "./dom.js";
import { lasting } from "./storage.js";

export class AgentChoice {
  #select;
  #entry = "";
  #offered = "";

  /**
   * @param {string} id
   * @param {() => unknown} onChange
   */
  constructor(id, onChange) {
    this.#select = field(id);
    this.#select.onchange = () => {
      lasting.set(this.#entry, this.agent);
      onChange();
    };
  }

  get agent() {
    return this.#select.value;
  }

  /**
   * @param {string} rules
   * @param {string} size
   * @param {import("./calls.js").Offer} offer
   */
  offer(rules, size, { agents, default_agent }) {
    this.#entry = `agent/${rules} on ${size}`;
    if (this.#offered !== String(agents)) {
      const options = agents.map((agent, place) => new Option(place === 0 ? `${agent} (strongest)` : agent, agent));
      this.#select.replaceChildren(...options);
      this.#offered = String(agents);
    }
    const chosen = lasting.get(this.#entry);
    this.#select.value = agents.includes(chosen) ? chosen : default_agent;
  }
}
