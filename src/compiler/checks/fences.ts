import type { Report } from '../../source/diagnostic.js';
import { all } from '../conditions/logic.js';
import type { FlagSpace } from '../conditions/search.js';
import { unclosedFence } from '../fold/expand.js';
import type { Part } from '../fold/parts.js';

/** An open fence swallows the fragments after it. At the very end it does no harm yet. */
export function checkFences(parts: readonly Part[], space: FlagSpace, report: Report): void {
  parts.forEach(({ openFence, when }, index) => {
    if (!openFence) return;
    const follower = parts
      .slice(index + 1)
      .find((later) => later.text.trim() && space.satisfy(all([when, later.when])));
    report(unclosedFence(openFence, follower?.slot.entry.path.at));
  });
}
