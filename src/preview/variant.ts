import type { Compiled } from '../api/steps/compile.js';
import type { Report } from '../base/diagnostic.js';
import { filledAgent, type Given, outcomesOf, type Rendering, renderAgent } from '../compiler/index.js';
import {
  ABSENT,
  type BuiltAgent,
  labelOf,
  NONE,
  OTHER,
  type Project,
  type Subject,
  TARGET,
} from '../compiler/model.js';
import type { FlagValue } from '../runtime/format.js';
import { FLAG_PREFIX } from './api.js';

export interface Variant {
  readonly project: Project;
  /** With the default flags, for system_prompt.md. */
  readonly built: BuiltAgent;
  /** As the compiler builds it for the target, were the chosen flags the only ones possible. */
  readonly chosen: BuiltAgent;
  readonly target: string;
  /** Present if values were given and they fit. `chosen` then has the filled texts. */
  readonly rendering?: Rendering;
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

export function agentNamedIn(compilation: Compiled | undefined, query: URLSearchParams): BuiltAgent | undefined {
  return compilation?.snapshots.find(({ built }) => built.name === query.get('agent'))?.built;
}

/** The target, flags and tested values that a query sets. A value that the manifest no longer has is ignored. */
export function switchedIn({ space }: BuiltAgent, query: URLSearchParams): Map<Subject, FlagValue> {
  const values = [...space.defaults.keys()].flatMap((name) => {
    const wanted = query.get(queryKeyOf(name));
    const value = space.valuesOf(name).find((each) => String(spellValue(name, each)) === wanted);
    return value === undefined ? [] : [[name, value] as const];
  });
  return new Map(values);
}

/** The agent that a query names: filled in if values are given that fit it, and otherwise as the query switches it. */
export function variantOf(
  compilation: Compiled | undefined,
  query: URLSearchParams,
  given: Given | undefined,
  report: Report,
): Variant | undefined {
  const project = compilation?.project;
  const built = agentNamedIn(compilation, query);
  if (!compilation || !project || !built) return undefined;
  const rendering = given && renderAgent(built, project.manifest, given, report);
  const values = given && rendering ? outcomesOf(built, project.manifest, given) : switchedIn(built, query);
  const chosen = compilation.variant(built, values);
  const target = String(chosen.space.defaults.get(TARGET));
  if (!given || !rendering) return { project, built, chosen, target };
  return { project, built, chosen: filledAgent(built, chosen, given, project), target, rendering };
}
