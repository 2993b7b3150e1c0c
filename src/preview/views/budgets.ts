import type { BuiltAgent } from '../../compiler/model.js';
import type { Explanation } from '../../report/explain/explain.js';
import type { Budget, BudgetItem } from '../api.js';
import { queryKeyOf, spellValue, type Variant } from '../variant.js';

function itemsOf({ costs }: BuiltAgent['budgets'][number], { attachments }: BuiltAgent): BudgetItem[] {
  const toolFiles = new Map(attachments.map(({ kind, name, declared }) => [`${kind} ${name}`, declared.ref.path]));
  return costs
    .map(({ label, weight, reserved }) => ({ file: toolFiles.get(label) ?? label, tokens: weight, reserved }))
    .sort((a, b) => b.tokens - a.tokens);
}

/** Adds the chosen case to each budget's worst case, and says what to cut where that is over the limit. */
export function budgetsOf(explained: Explanation['budgets'], { built, chosen }: Variant): Budget[] {
  return explained.map((budget, index) => {
    const worst = built.budgets[index];
    const values = [...(worst?.values ?? [])];
    return {
      ...budget,
      usedNow: chosen.budgets[index]?.used ?? 0,
      reservedNow: chosen.budgets[index]?.reserved ?? 0,
      worstSwitches: Object.fromEntries(
        values.map(([name, value]) => [queryKeyOf(name), String(spellValue(name, value))]),
      ),
      toCut: worst && worst.used > worst.limit ? itemsOf(worst, built) : [],
    };
  });
}
