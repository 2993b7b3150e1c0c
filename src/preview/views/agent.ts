import { SourceMap } from '../../compiler/index.js';
import { explain } from '../../report/explain/explain.js';
import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { runsOf } from '../runs.js';
import { variantOf } from '../variant.js';
import { branchesOf } from './branches.js';
import { budgetsOf } from './budgets.js';
import { samplesOf } from './samples.js';
import { switchesOf } from './switches.js';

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
        branches: branchesOf(fragment, chosen),
        samples: samplesOf(fragment, variant, query),
      };
    }),
    budgets: budgetsOf(budgets, variant),
  };
}
