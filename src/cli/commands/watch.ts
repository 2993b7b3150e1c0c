import { WatchSession } from '../../node/watch.js';
import { Workspace } from '../../node/workspace.js';
import { buildSummary } from '../../report/changes.js';
import type { Run } from '../command.js';

function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
}

export const run: Run = async (args, terminal) => {
  const workspace = new Workspace(terminal.projectOptions(args, args.positionals));
  const interrupted = interruption();
  let printed: Promise<unknown> = Promise.resolve();
  const session = await WatchSession.start(workspace, (result) => {
    printed = printed.then(async () => {
      await terminal.show(result, { summary: buildSummary(result) });
      if (terminal.format === 'pretty' && !terminal.isQuiet)
        terminal.note(`${result.ok ? '' : 'The last good outputs are kept. '}Watching for changes; Ctrl-C stops.`);
    });
  });
  await interrupted;
  await session.close();
  await printed;
  return 0;
};
