import { eject } from '../../api/eject/eject.js';
import { listOf, plural } from '../../base/wording.js';
import { printable } from '../../report/style.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const result = await eject(terminal.projectOptions(args, args.positionals));
  const { pathOf } = terminal.style();
  const lines = result.ejected.flatMap(({ name, files, keptSource, keptBecause }) => [
    `Ejected ${name}${files.length ? `: ${listOf(files.map(pathOf), 3)}` : ''}`,
    ...(keptSource ? [`Kept ${pathOf(keptSource)}, since ${keptBecause}`] : []),
  ]);
  const total = `promptc no longer manages ${plural(result.ejected.length, 'agent')}. The files are as they were.`;
  return terminal.show(result, { summary: [...lines, '', total].map(printable).join('\n'), hasNoReport: true });
};
