import { adoptPlace } from '../../api/add-to-project.js';
import { type AdoptResult, adoptWithProgress } from '../../api/adopt.js';
import { plural } from '../../base/wording.js';
import { printable, type Style } from '../../report/style.js';
import { type Run, usageError } from '../command.js';

function summaryOf({ adopted, skipped }: AdoptResult, { pathOf }: Style, isDryRun: boolean): string[] {
  const verb = isDryRun ? 'Would adopt' : 'Adopted';
  const left = skipped.filter(({ reason }) => !/^the agent \S+ builds it$/.test(reason));
  const lines = [
    ...adopted.map(({ path, source }) => `${verb} ${pathOf(path)} as ${pathOf(source)}`),
    ...left.map(({ path, reason }) => `Left ${pathOf(path)}: ${reason}`),
  ];
  if (lines.length) lines.push('');
  if (!adopted.length) return [...lines, 'Nothing new to adopt.'];
  const total = `${verb} ${plural(adopted.length, 'file')}${left.length ? ` and ${isDryRun ? 'leave' : 'left'} ${left.length}` : ''}.`;
  const next = 'Next: run `promptc build`, and commit. From then on, edit the sources and build.';
  return [...lines, ...(isDryRun ? [`${total} Nothing was written.`] : [total, next])];
}

export const run: Run = async (args, terminal) => {
  if (args.positionals.includes('')) throw usageError('a path is empty', 'name a file or a folder, or leave it out');
  const config = args.text('config');
  terminal.folder = adoptPlace(config).folder;
  const dryRun = args.has('dry-run');
  const options = {
    config,
    paths: args.positionals.length ? args.positionals : ['.'],
    exclude: args.texts('exclude'),
    dryRun,
    strict: args.has('strict'),
  };
  const result = await adoptWithProgress(options, terminal.progress.update);
  return terminal.show(result, {
    summary: summaryOf(result, terminal.style(), dryRun).map(printable).join('\n'),
    hasNoReport: true,
  });
};
