import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { openWorkFolder, readPreamble } from '../../api/assemble/preamble.js';
import { listTemplates, pathOfTemplate } from '../../api/assemble/templates.js';
import { joinPieces } from '../../assemble/join-pieces.js';
import { printable, type Style, tableLines } from '../../report/style.js';
import { resultOf } from '../../snapshot/result.js';
import type { Run } from '../command.js';
import { printingOnlyPrompts, showPrompt } from '../prompt-output.js';
import { valuesSetBy } from '../settings.js';
import type { Terminal } from '../terminal.js';

const STDIN = 0;
const SILENCE_MS = 1000;

function showTemplates(workDir: string, terminal: Terminal): Promise<number> {
  const templates = listTemplates(openWorkFolder(workDir)).map((template) => ({
    name: template.name,
    file: template.isBuiltIn ? undefined : pathOfTemplate(template),
  }));
  const payload = ({ pathOf }: Style): string =>
    tableLines(templates.map(({ name, file }) => [name, file ? pathOf(file) : 'built in'].map(printable)))
      .map((line) => `${line}\n`)
      .join('');
  return terminal.show(resultOf([], true), { payload, fields: { templates } });
}

/** A program that starts promptc often leaves it a socket that it never writes to or closes. A shell's pipe is no socket. */
async function isIdleSocket(): Promise<boolean> {
  if (!fstatSync(STDIN).isSocket()) return false;
  return Promise.race([once(process.stdin, 'readable').then(() => false), delay(SILENCE_MS, true, { ref: false })]);
}

/** What was piped in, and then the argument. */
async function readUserPrompt(argument: string | undefined, terminal: Terminal): Promise<Buffer[]> {
  const words = Buffer.from(argument ?? '');
  if (isatty(STDIN)) return [words];
  if (argument === undefined || !(await isIdleSocket())) return [await buffer(process.stdin), words];
  process.stdin.destroy();
  terminal.note('Nothing came on stdin within a second, so it was not read.');
  return [words];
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
  const prompt = ok ? joinPieces([...pieces, ...(await readUserPrompt(args.positionals[0], terminal))]) : '';
  return showPrompt(terminal, resultOf(diagnostics, ok), prompt);
});
