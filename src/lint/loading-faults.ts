// What goes wrong as the runtimes load what they have found.
import type { DiagnosticCode } from '../base/codes.js';
import type { Problem } from '../base/diagnostic.js';
import { lineAt } from '../base/source-file.js';
import { formatNumber, listOf } from '../base/wording.js';
import { chainTo, describeFolder, isUnder, parentOf } from '../loading/paths.js';
import type { Fault } from '../loading/session.js';
import { totalOf } from '../loading/survey.js';
import { isNamedElsewhere } from './misplaced-files.js';
import type { View } from './view.js';

const CODES: Readonly<Record<Fault['kind'], DiagnosticCode>> = {
  unloaded: 'file-unloaded',
  cycle: 'file-unloaded',
  cut: 'context-cut',
  scope: 'setting-ignored',
  import: 'link-broken',
};

/** Of one kind at one place, the first is enough: the others differ only in the runtime, or in where it starts. */
export function loadingFaults(view: View): Problem[] {
  const { repository, surveys } = view;
  const problems = new Map<string, Problem>();
  for (const { runtime, faults } of surveys)
    for (const { kind, at, message, help } of faults) {
      const isNoPrompt = typeof at === 'string' && !repository.file(at)?.frontmatter && isNamedElsewhere(at, view);
      if (isNoPrompt && /\/agents\//.test(at)) continue;
      const place = typeof at === 'string' ? at : `${at.source.path} ${kind === 'cut' ? runtime.name : at.start}`;
      if (!problems.has(`${kind} ${place}`)) problems.set(`${kind} ${place}`, { code: CODES[kind], at, message, help });
    }
  return [...problems.values()];
}

/** Only the highest folder that is over is reported, since those below it inherit its files. */
export function overBudget({ surveys, budget, count }: View): Problem[] {
  if (!budget) return [];
  return surveys.flatMap(({ runtime, starts }) => {
    const over = new Set(
      [...starts].filter(([, loaded]) => totalOf(loaded, count) > budget.value).map(([path]) => path),
    );
    const highest = [...over].filter((path) => !path || !chainTo(parentOf(path)).some((above) => over.has(above)));
    return highest.map((folder): Problem => {
      const loaded = (starts.get(folder) ?? []).toSorted((a, b) => count(b.text) - count(a.text));
      const sizes = loaded.map(({ file, text }) => `${file.path} (${formatNumber(count(text))})`);
      const { file } = loaded.find((entry) => isUnder(folder, entry.file.realPath)) ?? loaded[0] ?? {};
      const [tokens, most] = [totalOf(loaded, count), budget.value].map(formatNumber);
      return {
        code: 'context-over-budget',
        at: file?.realPath,
        message: `${runtime.title} loads ${tokens} tokens when it starts in ${describeFolder(folder)}, and the budget is ${most}`,
        help: `the largest are ${listOf(sizes, 3)}`,
        related: [{ at: budget.at, message: 'the budget is set here' }],
      };
    });
  });
}

/** Claude Code 2.1.358 drops the colon. Earlier releases are reported to look for a name that ends in it. */
export function importsBeforeColon({ surveys }: View): Problem[] {
  const loaded = surveys.find(({ runtime }) => runtime.name === 'claude-code')?.loaded ?? [];
  return loaded.flatMap(({ importer }): Problem | [] => {
    if (importer?.file.text[importer.end - 1] !== ':') return [];
    const at = { ...lineAt(importer.file.source, importer.end), start: importer.start, end: importer.end };
    const message = 'older releases of Claude Code take this colon for a part of the path, and import nothing';
    return { code: 'file-unloaded', at, message, help: 'put a space before the colon' };
  });
}
