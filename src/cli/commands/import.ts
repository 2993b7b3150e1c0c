import { addToProject, importPlace } from '../../api/add-to-project.js';
import { usageError } from '../../base/diagnostic.js';
import { listOf, plural } from '../../base/wording.js';
import { planImport } from '../../import/index.js';
import type { ImportSummary } from '../../import/plan.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import { printable, type Style } from '../../report/style.js';
import type { Run } from '../command.js';

function summaryOf(
  { imported, skipped, shared, placeholders, filters, replaces }: ImportSummary,
  { pathOf }: Style,
  { dryRun: isDryRun, trimsBlocks }: { dryRun: boolean; trimsBlocks: boolean },
): string[] {
  const lines = [
    ...imported.map(({ name, from, target, fragments }) => {
      const details = [plural(fragments.length, 'fragment'), ...(target ? [`target ${target}`] : [])];
      return `${isDryRun ? 'Would import' : 'Imported'} ${pathOf(from) || '.'} as ${name} (${details.join(', ')})`;
    }),
    ...skipped.map(({ path, reason }) => `Skipped ${pathOf(path) || '.'}: ${reason}`),
    '',
  ];
  if (!imported.length) return [...lines, 'Nothing new to import.'];
  if (shared.length)
    lines.push(`${plural(shared.length, 'fragment')} shared between agents: ${listOf(shared.map(pathOf), 3)}`);
  if (placeholders.length) lines.push(`Declared as placeholders: ${listOf(placeholders)}`);
  if (filters.length) lines.push(`Declared as your application's own filters: ${listOf(filters)}`);
  const isInPlace = imported.some(({ from, fragments }) => fragments.includes(from));
  if (isInPlace)
    lines.push(
      "The templates stay where they are. Each agent's `placeholders` has the types that its template shows; narrow any that say `any`.",
      ...(trimsBlocks
        ? []
        : ['If you render them with trim_blocks and lstrip_blocks, set those under `jinja` in the manifest.']),
    );
  if (isDryRun) return [...lines, `Would add ${plural(imported.length, 'agent')}. Nothing was written.`];
  lines.push(`Added ${plural(imported.length, 'agent')}${isInPlace ? '' : ', each checked against its original'}.`);
  const backups = replaces.length ? ` It backs up and replaces ${listOf(replaces.map(pathOf), 3)}.` : '';
  return [...lines, `Next: run \`promptc build\`.${backups}`];
}

export const run: Run = async (args, terminal) => {
  if (!args.positionals.length || args.positionals.includes(''))
    throw usageError('no path was given', 'name a prompt or a folder, as in `promptc import .claude/agents`');
  const place = importPlace(args.text('config'));
  terminal.folder = place.folder;
  const options = {
    strict: args.has('strict'),
    dryRun: args.has('dry-run'),
    trimsBlocks: args.has('trim-blocks'),
    exclude: args.texts('exclude'),
    onProgress: terminal.progress.update,
    tokenizer: loadTokenizer,
  };
  const result = await addToProject<ImportSummary>(planImport, args.positionals, place, options);
  return terminal.show(result, {
    summary: summaryOf(result, terminal.style(), options).map(printable).join('\n'),
    isPartlyDone: result.imported.length > 0,
    hasNoReport: true,
  });
};
