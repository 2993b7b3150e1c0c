import type { Report } from '../../base/diagnostic.js';
import { unclosedFence } from '../3-expand/expand.js';
import type { ExpandedFragment } from '../3-expand/fragments.js';
import { all } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';

/** An open fence swallows the fragments after it. At the very end it does no harm yet. */
export function checkFences(fragments: readonly ExpandedFragment[], space: FlagSpace, report: Report): void {
  fragments.forEach(({ openFence, when }, index) => {
    if (!openFence) return;
    const follower = fragments
      .slice(index + 1)
      .find((later) => later.text.trim() && space.satisfy(all([when, later.when])));
    report(unclosedFence(openFence, follower?.listed.entry.path.at));
  });
}
