import { flagsIn, SourceMap } from '../../compiler/index.js';
import { explain } from '../../report/explain/explain.js';
import type { Api, Switch } from '../api.js';
import type { Builds } from '../builds.js';
import { runsOf } from '../runs.js';
import { type Variant, variantOf } from '../variant.js';
import { budgetsOf } from './budgets.js';

/** Only the flags that something in the agent depends on. */
function switchesOf({ built, chosen }: Variant): Switch[] {
  const tested = new Set([...built.fragments, ...built.tools, ...built.reminders].flatMap(({ when }) => flagsIn(when)));
  return [...built.agent.flags]
    .filter(([name]) => tested.has(name))
    .map(([name, flag]) => ({
      name,
      value: chosen.space.defaults.get(name) ?? flag.default,
      default: flag.default,
      values: flag.values ?? [],
    }));
}

export function agent({ shown, sinceStart }: Builds, query: URLSearchParams): Api['agent'] {
  const variant = variantOf(shown, query);
  if (!variant) return null;
  const { project, built, chosen, target } = variant;
  const { sections, budgets, ...explanation } = explain({ ...chosen, budgets: built.budgets }, project.count);
  const changes = sinceStart.agents.find(({ name }) => name === built.name)?.changes ?? [];
  const changeByFile = new Map(changes.toReversed().map((change) => [change.file, change]));
  const segments = new SourceMap(chosen.prompt.segments);
  return {
    ...explanation,
    description: built.agent.description?.value,
    tokenizer: project.manifest.tokenizer,
    target,
    targets: built.agent.targets.map(({ name }) => name),
    switches: switchesOf(variant),
    blocks: chosen.prompt.placed.flatMap(({ fragment, start, text }, index) => {
      const section = sections[index];
      if (!section) return [];
      const runs = runsOf(segments.slice(start, start + text.length));
      return {
        ...section,
        runs,
        includes: [...fragment.includes.keys()].map(({ source }) => source.path),
        change: changeByFile.get(section.file),
      };
    }),
    budgets: budgetsOf(budgets, variant),
  };
}
