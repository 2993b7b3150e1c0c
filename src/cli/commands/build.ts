import { build } from '../../api/build.js';
import { buildSummary } from '../../report/changes.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const result = await build({
    ...terminal.projectOptions(args, args.positionals),
    force: args.has('force'),
    frozen: args.has('frozen'),
  });
  return terminal.show(result, { summary: buildSummary(result) });
};
