import type { ProblemList } from '../../base/problem-list.js';
import { didYouMean } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { SENT_KINDS, TOTAL } from '../4-emit/budgets.js';
import type { Manifest } from '../model/manifest.js';

/** A budget for a misspelt category would always be met. */
export function checkCategories(inUse: readonly string[], manifest: Manifest, problems: ProblemList): void {
  const agents = manifest.agents.filter(({ isAbstract }) => !isAbstract);
  if (agents.every(({ budgets }) => budgets.size === Number(budgets.has(TOTAL)))) return;
  const categories = new Set(inUse);
  for (const { kind } of [...manifest.texts, ...manifest.agents.flatMap(({ references }) => references)])
    if (SENT_KINDS.includes(kind)) categories.add(`${kind}s`);
  for (const agent of agents) {
    for (const [category, { at }] of agent.budgets) {
      if (category === TOTAL || categories.has(category)) continue;
      const key = { value: category, at: { ...at, end: at.start + category.length } };
      const unbudgeted = [TOTAL, ...categories].filter((name) => !agent.budgets.has(name));
      const advice = didYouMean(key, unbudgeted, `the categories are ${listOf([...categories].sort())}`);
      const message = `no fragment in use has the category \`${category}\``;
      problems.reportFor(agent.name)({ code: 'manifest-invalid', at, message, ...advice });
    }
  }
}
