import { buffer } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { openWorkFolder, readPreamble } from '../../api/assemble/preamble.js';
import { listTemplates, pathOfTemplate } from '../../api/assemble/templates.js';
import { joinPieces } from '../../assemble/join-pieces.js';
import { alignColumns, printable, type Style } from '../../report/style.js';
import { resultOf } from '../../snapshot/result.js';
import type { Run } from '../command.js';
import { printingOnlyPrompts, showPrompt } from '../prompt-output.js';
import { valuesSetBy } from '../settings.js';
import type { Terminal } from '../terminal.js';

const STDIN = 0;

function showTemplates(workDir: string, terminal: Terminal): Promise<number> {
  const templates = listTemplates(openWorkFolder(workDir)).map((template) => ({
    name: template.name,
    file: template.isBuiltIn ? undefined : pathOfTemplate(template),
  }));
  const payload = ({ pathOf }: Style): string =>
    alignColumns(templates.map(({ name, file }) => [name, file ? pathOf(file) : 'built in'].map(printable)))
      .map((row) => `${row.join('  ').trimEnd()}\n`)
      .join('');
  return terminal.show(resultOf([], true), { payload, fields: { templates } });
}

async function readUserPrompt(argument: string | undefined): Promise<Buffer> {
  return argument === undefined && !isatty(STDIN) ? buffer(process.stdin) : Buffer.from(argument ?? '');
}

export const run: Run = printingOnlyPrompts(async (args, terminal) => {
  const workDir = args.text('work-dir') ?? '.';
  terminal.folder = workDir;
  if (args.has('list')) return showTemplates(workDir, terminal);

  const { ok, diagnostics, pieces } = await readPreamble({
    workDir,
    template: args.text('template'),
    diff: args.has('diff'),
    values: { KIMI_MODEL: args.text('model'), ...Object.fromEntries(valuesSetBy(args)) },
    keepPlaceholders: args.has('keep-placeholders'),
    strict: args.has('strict'),
  });
  // Stdin comes last, so that a mistake is told at once even if the pipe stays open.
  const prompt = ok ? joinPieces([...pieces, await readUserPrompt(args.positionals[0])]) : '';
  return showPrompt(terminal, resultOf(diagnostics, ok), prompt);
});
