import type { Compiled } from '../api/steps/compile.js';
import {
  ABSENT,
  type BuiltAgent,
  labelOf,
  NONE,
  OTHER,
  type Project,
  type Subject,
  TARGET,
} from '../compiler/index.js';
import type { FlagValue } from '../runtime/format.js';
import { FLAG_PREFIX } from './api.js';

export interface Variant {
  readonly project: Project;
  /** With the default flags, for system_prompt.md. */
  readonly built: BuiltAgent;
  /** As the compiler builds it for the target, were the chosen flags the only ones possible. */
  readonly chosen: BuiltAgent;
  readonly target: string;
}

const VALUE_LABELS = new Map<FlagValue, string>([
  [OTHER, '(given)'],
  ['', '(empty)'],
  [ABSENT, '(not given)'],
  [NONE, '(none)'],
]);

/** `name` is that of the target, a flag or a tested value. */
export function queryKeyOf(name: Subject): string {
  return name === TARGET ? 'target' : FLAG_PREFIX + labelOf(name);
}

/** A value as a switch shows it and a query holds it. */
export function spellValue(name: Subject, value: FlagValue): FlagValue {
  return name === TARGET ? value : (VALUE_LABELS.get(value) ?? value);
}

/** The agent that a query names, with its target and flags. A value that the manifest no longer has is ignored. */
export function variantOf(compilation: Compiled | undefined, query: URLSearchParams): Variant | undefined {
  const project = compilation?.project;
  const built = compilation?.snapshots.find((snapshot) => snapshot.built.name === query.get('agent'))?.built;
  if (!compilation || !project || !built) return undefined;

  const values = [...built.space.defaults.keys()].flatMap((name) => {
    const wanted = query.get(queryKeyOf(name));
    const value = built.space.valuesOf(name).find((each) => String(spellValue(name, each)) === wanted);
    return value === undefined ? [] : [[name, value] as const];
  });
  const chosen = compilation.variant(built, new Map(values));
  return { project, built, chosen, target: String(chosen.space.defaults.get(TARGET)) };
}
