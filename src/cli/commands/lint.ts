import { type LintResult, lint } from '../../api/repository/lint.js';
import { usageError } from '../../base/diagnostic.js';
import { plural } from '../../base/wording.js';
import { printable } from '../../report/style.js';
import type { Run } from '../command.js';

const NOTHING_FOUND =
  'Found no agent files to check, such as AGENTS.md, skills, rules or sub-agents. For any other file, give its path.';

async function summaryOf({ checked, skipped, diagnostics }: LintResult, base: string | undefined): Promise<string> {
  const others = skipped.filter(({ path }) => /\.(?:toml|ya?ml)$/i.test(path) && !checked.includes(path)).length;
  const note = others ? ` The checks do not run on ${plural(others, 'file')} in TOML or YAML.` : '';
  if (!checked.length && !diagnostics.length)
    return [...skipped.map(({ path, reason }) => printable(`Left ${path}: ${reason}`)), NOTHING_FOUND].join('\n');
  // The code that lays out diagnostics is slow to load, and a clean run needs none of it.
  const report = diagnostics.length ? await import('../../report/diagnostics.js') : undefined;
  const files = new Set(diagnostics.flatMap((each) => [each, ...(each.alsoAt ?? [])].map(({ file }) => file))).size;
  const found = report ? `${report.countDiagnostics(diagnostics)} in ${plural(files, 'file')}` : 'no problems';
  return `Checked ${plural(checked.length, 'agent file')}: ${found}${base === undefined ? '' : printable(` new since ${base}`)}.${note}`;
}

export const run: Run = async (args, terminal) => {
  if (args.positionals.includes('')) throw usageError('a path is empty', 'name a file or a folder, or leave it out');
  terminal.progress.update('checking agent files');
  const options = { exclude: args.texts('exclude'), fix: args.has('fix'), strict: args.has('strict') };
  const result = await lint({
    ...options,
    paths: args.positionals,
    allow: args.texts('allow'),
    base: args.text('base'),
    config: args.text('config'),
  });
  terminal.folder = result.folder;
  const fixable = result.diagnostics.filter(({ fix }) => fix).length;
  const summary = await summaryOf(result, args.text('base'));
  const code = await terminal.show(result, { summary });
  if (!terminal.isQuiet && terminal.format !== 'json') for (const note of result.notes) terminal.note(note);
  if (terminal.isQuiet || terminal.format === 'json' || terminal.format === 'markdown') return code;
  if (!result.ok && result.checked.length) terminal.note(summary);
  if (fixable) terminal.note(`\`promptc lint --fix\` corrects ${fixable} of them.`);
  return code;
};
