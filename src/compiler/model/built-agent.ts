import type { SourceFile, Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { ExpandedAgent, ExpandedFragment } from './agent.js';
import type { Case, When } from './conditions.js';
import type { Placeholder } from './manifest.js';
import type { Destination, Frame, Output, PlacedCopy, Prompt } from './output.js';
import type { Target } from './target.js';

export interface PlacedTarget {
  readonly frame?: Frame;
  /** For the other targets of an agent with a `source`: that, and the output for whose place its links were written. */
  readonly linksFrom?: { readonly source: SourceFile; readonly path: string } | undefined;
  readonly name: string;
  readonly target: Target;
  readonly options: Field;
  /** For each `path`: the main file, then its companions. */
  readonly fileSets: readonly (readonly Destination[])[];
  readonly copies: readonly PlacedCopy[];
}

/** Where an agent's files go. This is decided before any source is read, so that no output is read as one. */
export interface Layout {
  readonly prompt: Destination | undefined;
  readonly targets: readonly PlacedTarget[];
  readonly cases: ReadonlyMap<string, Destination>;
}

export function destinationsOf({ prompt, targets, cases }: Layout): (Destination | PlacedCopy)[] {
  const ofTargets = targets.flatMap(({ fileSets, copies }) => [...fileSets.flat(), ...copies]);
  return [...(prompt ? [prompt] : []), ...ofTargets, ...cases.values()];
}

/** A value or a loop with no `maxTokens`, so that its cost is unknown. */
export interface Unbounded {
  /** Absent for a loop over a list that an expression makes from no placeholder's text. */
  readonly placeholder: Placeholder | undefined;
  readonly isLoop: boolean;
  readonly at: Span;
}

export interface Cost {
  readonly label: string;
  readonly category: string;
  readonly when: When;
  /** With `reserved` included. */
  readonly weight: number;
  readonly reserved: number;
  readonly unbounded: readonly Unbounded[];
}

/** A budget, and the most that any target and any combination of flags uses of it. */
export interface BudgetUse {
  /** `total`, a category, or `template NAME`. */
  readonly category: string;
  readonly at: Span;
  readonly limit: number;
  readonly used: number;
  readonly reserved: number;
  readonly values: Case;
  readonly costs: readonly Cost[];
  readonly unbounded: readonly Unbounded[];
}

export interface BuiltAgent extends ExpandedAgent {
  readonly name: string;
  readonly layout: Layout;
  /** system_prompt.md. */
  readonly prompt: Prompt;
  /** The case that `prompt` is written for: the defaults, and what its target decides. */
  readonly values: Case;
  readonly tokens: number;
  readonly weights: ReadonlyMap<ExpandedFragment, number>;
  readonly budgets: readonly BudgetUse[];
  /** system_prompt.md comes first. */
  readonly outputs: readonly Output[];
  /** Whether a phase before the rules gave an error, so that some of its text may be missing. */
  readonly hasErrors?: boolean;
}
