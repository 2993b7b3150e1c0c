import { pull } from '../../api/pull.js';
import { listOf } from '../../base/wording.js';
import { printable } from '../../report/style.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const options = terminal.projectOptions(args, []);
  const result = await pull({ ...options, files: args.positionals, shared: args.has('shared') });
  const { pathOf } = terminal.style();
  const [from, into] = [result.pulled, result.written].map((paths) => printable(listOf(paths.map(pathOf), 5)));
  const done = into ? `Pulled ${from} into ${into}.` : `The sources already hold the edits of ${from}.`;
  return terminal.show(result, { summary: from ? `${done}\nNext: run \`promptc build\`.` : 'No edits to pull.' });
};
