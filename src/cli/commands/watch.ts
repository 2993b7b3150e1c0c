import { existsSync } from 'node:fs';
import { type OpenedProject, openProject } from '../../api/context/project.js';
import { WatchSession } from '../../api/watch-session.js';
import { usageError } from '../../base/diagnostic.js';
import { markNew } from '../../base/new-diagnostics.js';
import { plural } from '../../base/wording.js';
import type { PreviewServer } from '../../preview/server.js';
import { buildSummary } from '../../report/changes.js';
import type { Result } from '../../snapshot/result.js';
import type { Run } from '../command.js';
import type { Arguments } from '../parsed-arguments.js';

const DEFAULT_PORT = 4680;
const HIGHEST_PORT = 65535;

function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
}

function portOf(args: Arguments): number {
  const [port = String(DEFAULT_PORT), other] = new Set(
    [args.text('serve'), args.text('port')].flatMap((text) => text ?? []),
  );
  if (other !== undefined) throw usageError(`two ports were given, ${port} and ${other}`, 'give one');
  if (!/^\d+$/.test(port) || Number(port) > HIGHEST_PORT)
    throw usageError(`\`${port}\` is not a port`, `give a number up to ${HIGHEST_PORT}; 0 picks a free port`);
  return Number(port);
}

async function startPreview(args: Arguments, { place }: OpenedProject): Promise<PreviewServer | undefined> {
  if (!['serve', 'port', 'embed'].some((flag) => args.has(flag))) return undefined;
  const { PreviewServer } = await import('../../preview/server.js');
  return PreviewServer.start({ folder: place.folder, port: portOf(args), isEmbedded: args.has('embed') });
}

/** A warning is printed once. Repeated on every save, warnings would push the diff off the screen. */
function withoutOldWarnings(result: Result, earlier: Result | undefined): Result {
  const marked = markNew(result.diagnostics, earlier?.diagnostics ?? []);
  return { ...result, diagnostics: marked.filter(({ severity, isNew }) => severity === 'error' || isNew) };
}

function statusLine({ ok, diagnostics }: Result, shown: Result): string {
  const hidden = diagnostics.length - shown.diagnostics.length;
  return [
    ...(hidden ? [`${plural(hidden, 'warning')} as before.`] : []),
    ...(ok ? [] : ['The last good outputs are kept.']),
    'Watching for changes; Ctrl-C stops.',
  ].join(' ');
}

export const run: Run = async (args, terminal) => {
  const project = openProject(terminal.projectOptions(args, args.positionals));
  const interrupted = interruption();
  // Before the first build, so that a bad port changes no file.
  const preview = await startPreview(args, project);
  let printed: Promise<unknown> = Promise.resolve();
  let last: Result | undefined;
  let isMisused: boolean | undefined;
  const session = await WatchSession.start(
    project,
    (result, compilation) => {
      // An agent that goes missing later may come back with the next save.
      isMisused ??= result.diagnostics.some(({ code }) => code === 'usage-invalid');
      preview?.show(result, compilation);
      const earlier = last;
      last = result;
      printed = printed.then(async () => {
        const isPretty = terminal.format === 'pretty';
        const shown = isPretty && !args.has('strict') ? withoutOldWarnings(result, earlier) : result;
        await terminal.show(shown, { summary: buildSummary(result) });
        if (isPretty && !terminal.isQuiet && !isMisused && existsSync(project.place.folder))
          terminal.note(statusLine(result, shown));
      });
    },
    (operation) => {
      preview?.showWaiting(operation);
      if (!operation || terminal.format !== 'pretty' || terminal.isQuiet) return;
      printed = printed.then(() => terminal.note(`Waiting until git's ${operation} is finished or aborted.`));
    },
  ).catch(async (error: unknown) => {
    await preview?.close();
    throw error;
  });
  // After the first report, which may be long enough to scroll the address away.
  await printed;
  let isInterrupted = false;
  if (!isMisused) {
    if (preview) terminal.note(`Preview: ${preview.url}`);
    isInterrupted = await Promise.race([interrupted.then(() => true), session.ended.then(() => false)]);
  }
  await session.close();
  await preview?.close();
  await printed;
  return isInterrupted ? 0 : 2;
};
