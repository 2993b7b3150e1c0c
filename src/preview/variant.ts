import type { RunContext } from '../api/context/run-context.js';
import { type BuiltAgent, type Project, TARGET } from '../compiler/index.js';
import { FLAG_PREFIX } from './api.js';

export interface Variant {
  readonly project: Project;
  /** With the default flags, for system_prompt.md. */
  readonly built: BuiltAgent;
  /** As the compiler builds it for the target, were the chosen flags the only ones possible. */
  readonly chosen: BuiltAgent;
  readonly target: string;
}

/** The agent that a query names, with its target and flags. A value that the manifest no longer has is ignored. */
export function variantOf(context: RunContext | undefined, query: URLSearchParams): Variant | undefined {
  const project = context?.compilation.project;
  const built = context?.snapshots.find((snapshot) => snapshot.built.name === query.get('agent'))?.built;
  if (!context || !project || !built) return undefined;

  const values = [...built.space.defaults.keys()].flatMap((flag) => {
    const wanted = query.get(flag === TARGET ? 'target' : FLAG_PREFIX + flag);
    return built.space.valuesOf(flag).flatMap((value) => (String(value) === wanted ? [[flag, value] as const] : []));
  });
  const chosen = context.compilation.variant(built, new Map(values));
  return { project, built, chosen, target: String(chosen.space.defaults.get(TARGET)) };
}
