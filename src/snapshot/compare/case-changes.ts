import { mappedText } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { Snapshot } from '../lock/lock.js';
import type { Change } from '../result.js';
import type { Baseline } from './baseline.js';
import type { TextChange } from './edits.js';

/** The cases whose snapshots are new or differ, with the changed words where the old text is known. */
export function caseChanges(
  { built, locked }: Snapshot,
  baseline: Baseline,
  count: CountTokens,
): { readonly changes: Change[]; readonly edits: TextChange[] } {
  const oldFiles = baseline.agents.get(built.name)?.outputs ?? [];
  const changes: Change[] = [];
  const edits: TextChange[] = [];
  for (const { path: file, content, caseName } of built.outputs.filter((output) => output.caseName)) {
    const old = oldFiles.find(({ path }) => path === file);
    if (old && old.hash === locked.outputs.find(({ path }) => path === file)?.hash) continue;
    const before = old ? baseline.outputOf(old) : '';
    const tokenDelta = before === undefined ? 0 : count(content) - count(before);
    changes.push({ kind: old ? 'changed' : 'added', section: `case:${caseName}`, file, tokenDelta });
    if (!before) continue;
    const source = { path: file, text: content };
    const after = mappedText([{ kind: 'text', text: content, origin: { source, start: 0, end: content.length } }]);
    edits.push({ agent: built.name, file, subject: `case ${caseName}`, before, after, tokenDelta });
  }
  return { changes, edits };
}
