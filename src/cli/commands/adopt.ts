import { adoptPlace } from '../../api/add-to-project.js';
import { type AdoptResult, adoptWithProgress } from '../../api/adopt.js';
import { groupBy } from '../../base/collections.js';
import { usageError } from '../../base/diagnostic.js';
import { listOf, plural } from '../../base/wording.js';
import { printable, type Style } from '../../report/style.js';
import type { Run } from '../command.js';

const MOST_LINES = 20;
const MOST_PARAGRAPHS = 5;
const MOST_CHARACTERS = 70;

function section(title: string, lines: readonly string[]): string[] {
  const rest =
    lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more, which \`--format json\` lists`] : [];
  return lines.length ? [title, ...[...lines.slice(0, MOST_LINES), ...rest].map((line) => `  ${line}`), ''] : [];
}

function sharingOf({ compared, mirrored, drifted, recurring }: AdoptResult, isDryRun: boolean): string[] {
  const copies = [...groupBy(mirrored, ({ source }) => source)].map(
    ([source, own]) => `${source} -> ${own.map(({ path }) => path).join(', ')}`,
  );
  const paragraphs = recurring
    .slice(0, MOST_PARAGRAPHS)
    .flatMap(({ text, paths }) => [`"${[...text].slice(0, MOST_CHARACTERS).join('')}…"`, `  in ${listOf(paths, 3)}`]);
  const lines = [
    ...section(isDryRun ? 'Would mirror:' : 'Mirrored:', copies),
    ...section(
      'Copies that have drifted apart. To mirror them, make them the same and run this again:',
      drifted.map(({ paths, reason }) => `${paths.join(' and ')}: ${reason}`),
    ),
    ...section('Paragraphs that recur. A named block can keep each in one place:', paragraphs),
  ];
  if (!mirrored.length)
    return [
      ...lines,
      `Nothing to share: compared ${plural(compared, 'agent file')}, and found no new copies. Nothing was written.`,
    ];
  const total = `${isDryRun ? 'Would mirror' : 'Mirrored'} ${plural(copies.length, 'source')} to ${plural(mirrored.length, 'file')}.`;
  const next = 'Next: run `promptc build`, and commit. From then on, build after you change a source.';
  return [...lines, ...(isDryRun ? [`${total} Nothing was written.`] : [total, next])];
}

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
    paths: args.positionals,
    exclude: args.texts('exclude'),
    dryRun,
    strict: args.has('strict'),
  };
  const result = await adoptWithProgress(options, terminal.progress.update);
  return terminal.show(result, {
    summary: (args.positionals.length ? summaryOf(result, terminal.style(), dryRun) : sharingOf(result, dryRun))
      .map(printable)
      .join('\n'),
    hasNoReport: true,
  });
};
