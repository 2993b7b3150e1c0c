import { init } from '../../api/init.js';
import { printable } from '../../report/style.js';
import { resultOf } from '../../snapshot/result.js';
import type { Run } from '../command.js';

export const run: Run = (args, terminal) => {
  const [directory = '.'] = args.positionals;
  terminal.folder = directory;
  const written = init(directory);
  const { pathOf } = terminal.style();
  const lines = [
    ...written.map((path) => `Created ${pathOf(path)}`),
    '',
    `Next: run \`promptc build\`${pathOf('.') && ` in ${pathOf('.')}`}.`,
  ];
  return terminal.show(
    { ...resultOf([], true), written },
    { summary: lines.map(printable).join('\n'), hasNoReport: true },
  );
};
