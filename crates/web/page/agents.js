// The choice of an agent, which is remembered for each kind of game.

import { field } from "./dom.js";
import { lasting } from "./storage.js";

export class AgentChoice {
  #select;
  #entry = "";
  /** @type {import("./calls.js").Offer["agents"]} */
  #offered = [];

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

  /** What a player calls it. */
  get name() {
    return this.#offered.find(({ agent }) => agent === this.agent)?.name ?? "";
  }

  /**
   * @param {string} rules
   * @param {string} size
   * @param {import("./calls.js").Offer} offer
   */
  offer(rules, size, { agents, default_agent }) {
    this.#entry = `agent/${rules} on ${size}`;
    if (JSON.stringify(this.#offered) !== JSON.stringify(agents)) {
      this.#select.replaceChildren(...agents.map(({ agent, name }) => new Option(name[0].toUpperCase() + name.slice(1), agent)));
      this.#offered = agents;
    }
    const chosen = lasting.get(this.#entry);
    this.#select.value = agents.some(({ agent }) => agent === chosen) ? chosen : default_agent;
  }
}
