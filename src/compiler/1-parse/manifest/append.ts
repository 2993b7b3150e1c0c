import type { Report } from '../../../base/diagnostic.js';
import { globTest } from '../../../base/files/glob.js';
import { didYouMean } from '../../../base/suggest.js';
import type { Field } from '../../../base/yaml/field.js';

/** Reads `append`, and returns what gives the entries for one agent. `names` are all of the manifest's agents. */
export function readAppended(top: Field, names: readonly string[], report: Report): (agent: string) => Field[] {
  const entries = top.itemsOf('append').map((item) => {
    const tests = item.itemsOf('agents').map(({ located }) => {
      const matches = globTest(located, report);
      if (!names.some(matches)) {
        const remedy = didYouMean(
          located,
          names,
          'name an agent that is not abstract, or write a glob such as `docs-*`',
        );
        report({
          code: 'manifest-invalid',
          at: located.at,
          message: `\`${located.value}\` matches no agent`,
          ...remedy,
        });
      }
      return matches;
    });
    return { item, tests: item.get('agents') && tests };
  });
  return (agent) => entries.filter(({ tests }) => tests?.some((test) => test(agent)) ?? true).map(({ item }) => item);
}
