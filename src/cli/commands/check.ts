import { check } from '../../api/check.js';
import { plural } from '../../base/wording.js';
import { describeStaleIgnored } from '../../report/changes.js';
import type { Run } from '../command.js';

export const run: Run = async (args, terminal) => {
  const result = await check({ ...terminal.projectOptions(args, args.positionals), fix: args.has('fix') });
  const { staleIgnored } = result;
  const state = staleIgnored ? `${describeStaleIgnored(staleIgnored)}. Run \`promptc build\`` : 'all is up to date';
  return terminal.show(result, { summary: `${plural(result.agents.length, 'agent')} checked; ${state}.` });
};
