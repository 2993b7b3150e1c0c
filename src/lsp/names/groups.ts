// Two agents may each have a placeholder of their own with one name. It is the same one only if they are related.
import type { Field } from '../../base/yaml/field.js';
import type { AgentSpec, Fragment } from '../../compiler/model.js';
import type { ProjectView } from '../workspace/project-view.js';

/** Agents that share a text, or extend each other, are one group. A group goes by the name of one of them. */
export class Groups {
  readonly #view: ProjectView;
  readonly #leaders = new Map<string, string>();

  /** `top` is the manifest's YAML. */
  constructor(view: ProjectView, top: Field | undefined) {
    this.#view = view;
    for (const agent of top?.entriesOf('agents') ?? []) this.#join(agent.key, agent.get('extends')?.text);
    const firstUsers = new Map<Fragment, string>();
    for (const { name, texts } of view.agents) {
      for (const text of texts) {
        this.#join(name, firstUsers.get(text));
        if (!firstUsers.has(text)) firstUsers.set(text, name);
      }
    }
  }

  #leaderOf(agent: string): string {
    let leader = agent;
    for (let next = this.#leaders.get(leader); next !== undefined; next = this.#leaders.get(leader)) leader = next;
    return leader;
  }

  #join(agent: string, other = agent): void {
    const [own, leader] = [this.#leaderOf(agent), this.#leaderOf(other)];
    if (own !== leader) this.#leaders.set(own, leader);
  }

  /** Nothing for a name that means the same in all of the project. */
  groupOf(name: string, agent: string | undefined): string | undefined {
    const { placeholders, declaredVars } = this.#view.manifest;
    const isShared = placeholders.has(name) || declaredVars.some(({ value }) => value === name);
    return isShared || agent === undefined ? undefined : this.#leaderOf(agent);
  }
}

/** The agents that use a text. For one that none uses yet, any of them may. */
export function agentsOf(fragment: Fragment | undefined, { agents, manifest }: ProjectView): readonly AgentSpec[] {
  const users = agents.filter(({ texts }) => fragment && texts.has(fragment)).map(({ agent }) => agent);
  return users.length ? users : manifest.agents;
}
