import { diff } from '../../api/diff.js';
import { countAgents } from '../../report/changes.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const result = await diff({ ...terminal.projectOptions(args, args.positionals), base: args.text('base') });
  const exitCode = await terminal.show(result, { summary: `${countAgents(result.agents)}.`, annotatesEdits: true });
  return exitCode || Number(args.has('exit-code') && result.agents.some(({ status }) => status !== 'unchanged'));
};
