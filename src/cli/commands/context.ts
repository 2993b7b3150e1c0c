import { context } from '../../api/repository/context.js';
import { usageError } from '../../base/diagnostic.js';
import { listOf } from '../../base/wording.js';
import { formatContext, formatWhy } from '../../report/context/format.js';
import type { Style } from '../../report/style.js';
import type { Run } from '../command.js';

const NO_SIGNS =
  'Found no sign of a runtime here, such as AGENTS.md or .claude. To ask about one, give `--runtime NAME`.\n';

export const run: Run = async (args, terminal) => {
  const [mode, other] = ['why', 'print', 'base'].filter((flag) => args.has(flag));
  if (other) throw usageError(`\`--${mode}\` and \`--${other}\` ask different questions`, 'give one of them');
  const result = await context({
    files: args.positionals,
    runtimes: args.texts('runtime'),
    why: args.text('why'),
    print: args.has('print'),
    base: args.text('base'),
    config: args.text('config'),
  });
  terminal.folder = result.folder;
  const { runtimes, notes, ok } = result;
  if (!ok && !runtimes.length) return terminal.show(result, { payload: undefined });
  if (mode === 'print' && runtimes.length > 1) {
    const help = `give \`--runtime\` one of ${listOf(runtimes.map(({ name }) => name))}`;
    throw usageError('`--print` prints the text of one runtime', help);
  }
  const isMarkdown = terminal.format === 'markdown' && mode !== 'why' && mode !== 'print';
  const markdown = isMarkdown && (await import('../../report/context/markdown.js')).formatContextMarkdown(runtimes);
  const payload = (style: Style): string => {
    if (markdown) return markdown;
    if (!runtimes.length) return NO_SIGNS;
    if (mode === 'print') return runtimes[0]?.text ?? '';
    return mode === 'why' ? formatWhy(runtimes) : formatContext(runtimes, style);
  };
  const code = await terminal.show(result, { payload });
  if (terminal.format !== 'json' && !terminal.isQuiet) for (const note of notes) terminal.note(note);
  return code;
};
