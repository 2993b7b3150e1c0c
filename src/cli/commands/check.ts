import { check } from '../../api/check.js';
import { plural } from '../../base/wording.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const result = await check(terminal.projectOptions(args, args.positionals));
  return terminal.show(result, { summary: `${plural(result.agents.length, 'agent')} checked; all is up to date.` });
};
