import type { Report } from '../../../base/diagnostic.js';
import { globTest } from '../../../base/files/glob.js';
import { didYouMean } from '../../../base/suggest.js';
import type { Field } from '../../../base/yaml/field.js';
import { invalid } from './invalid.js';

interface Appended {
  entriesFor(agent: string): Field[];
  /** False if an entry names agents that do not exist. */
  readonly isComplete: boolean;
}

/** Reads `append`. `names` are those of the agents that are built. */
export function readAppended(top: Field, names: readonly string[], report: Report): Appended {
  let isComplete = true;
  const testOf = ({ located }: Field): ((agent: string) => boolean) => {
    const matches = globTest(located, report);
    if (names.some(matches)) return matches;
    isComplete = false;
    const remedy = didYouMean(located, names, 'name an agent that is not abstract, or write a glob such as `docs-*`');
    report(invalid(located.at, `\`${located.value}\` matches no agent`, remedy));
    return matches;
  };
  const entries = top.itemsOf('append').map((item) => ({ item, tests: item.get('agents')?.items.map(testOf) }));
  return {
    entriesFor: (agent) =>
      entries.filter(({ tests }) => tests?.some((test) => test(agent)) ?? true).map(({ item }) => item),
    isComplete,
  };
}
