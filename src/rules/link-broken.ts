import { posix } from 'node:path';
import { ProjectTree } from '../base/files/project-tree.js';
import { asDestination, InlineReader, pathFrom } from '../base/markdown/links.js';
import { textOf } from '../base/source-file.js';
import { type Finding, type Output, type Project, type Rule, type Segment, SourceMap } from '../compiler/model.js';
import { hasImportsChecked } from '../targets/shared/file-names.js';
import { basesOf, faultOf, type LinkFault, leadsSomewhere } from './shared/link-faults.js';
import { isReal, type Mention, mayBeAbsent, mentionsIn } from './shared/path-mentions.js';
import { runtimeOutputsOf } from './shared/runtime-outputs.js';

interface Place {
  readonly output: Output;
  readonly bases: readonly string[];
}

const NOUNS = {
  link: 'the link to',
  cursorLink: 'the link to',
  import: 'the import of',
  sideFile: 'the path',
  code: 'the path',
};

function helpFor({ cause, meant }: LinkFault): string {
  if (cause === 'case') return `did you mean \`${meant}\`? Case matters on Linux`;
  return meant ? `did you mean \`${meant}\`?` : 'create the file, or correct the path';
}

/** For a link that was written for the fragment's folder. There are two remedies, so there is no fix. */
function rebaseHelp(
  { kind, path }: Mention,
  { origin }: Segment,
  folder: string,
  tree: ProjectTree,
): string | undefined {
  const source = origin && kind === 'link' ? tree.pathOf(origin.source.path) : undefined;
  const target = source && tree.follow(posix.dirname(source), path);
  if (!tree.has(target)) return undefined;
  return `it works beside the fragment: set \`rebaseLinks: true\` on the target, or write \`${pathFrom(folder, target, path)}\``;
}

function findingsIn(
  { output, bases: usualBases }: Place,
  all: readonly Place[],
  tree: ProjectTree,
  { ask }: Project,
): Finding[] {
  const { text, segments } = output.prompt;
  const inline = new InlineReader(text, ask);
  const map = new SourceMap(segments);
  const mentions = mentionsIn(text, output.path, inline, (link) => !leadsSomewhere(link, usualBases, tree));
  return mentions.flatMap((mention): Finding | never[] => {
    const { kind, path, start, end } = mention;
    const bases = mention.isRunAsImport ? usualBases.slice(0, 1) : usualBases;
    if (leadsSomewhere(path, bases, tree)) return [];
    const parts = map.slice(start, end);
    const [first] = parts;
    if (!first?.origin || parts.some((part) => part.kind === 'placeholder')) return [];
    const rebase = rebaseHelp(mention, first, bases[0] ?? '/', tree);
    const fault = rebase ? { cause: 'missing' as const } : faultOf(mention, bases, tree);
    if (!fault || !isReal(mention, inline)) return [];
    // Where the target reports each import that fails, only a correction is worth adding.
    const isReported = kind === 'import' && hasImportsChecked(output.path);
    if (!rebase && !fault.meant && (isReported || mayBeAbsent(mention, text))) return [];

    const { origin: at } = first;
    const { meant } = fault;
    // A file of that name in another folder may be another file, so it is only suggested. The same text goes into
    // the agent's other files, where the fix has to be right too.
    const isSafe =
      fault.cause === 'case' &&
      meant &&
      first.kind === 'text' &&
      textOf(at) === text.slice(start, end) &&
      all.every((other) => leadsSomewhere(meant, other.bases, tree) && !leadsSomewhere(path, other.bases, tree));
    return {
      at,
      message: `${NOUNS[kind]} \`${path}\` leads nowhere${fault.cause === 'case' ? '' : ` from ${output.path}`}`,
      help: rebase ?? helpFor(fault),
      fix: isSafe ? [{ at, text: kind === 'link' ? asDestination(meant) : meant }] : undefined,
    };
  });
}

const agent = 'targets: [agents-md]';

export const linkBroken: Rule<'link-broken'> = {
  code: 'link-broken',
  severity: 'warning',
  summary: 'A link, an image, an `@import` or a path leads nowhere from the file that a runtime reads.',
  reason:
    'A model that is sent to a file that is not there goes on without it, and nobody is told. See ' +
    '[Links](checks.md#links) for what counts.',
  bad: [
    { text: 'Follow [the style guide](docs/style.md).\n', agent, files: { 'docs/Style.md': '' } },
    { text: '![The layers][layers]\n\n[layers]: layers.png\n', agent },
    { text: 'Start at `src/parser.ts`.\n', agent, files: { 'src/core/parser.ts': '' } },
    { text: 'Read @STYLE.md first.\n', agent },
  ],
  good: [
    { text: 'Follow [the style guide](docs/style.md).\n', agent, files: { 'docs/style.md': '' } },
    { text: 'Link to it like this: `[name](references/filename.md)`, and save `references/filename.md`.\n', agent },
    {
      text: 'See [the guide](../style.md).\n',
      agent: 'targets: { agents-md: { rebaseLinks: true } }',
      files: { 'style.md': '' },
    },
    { text: 'Write [title](url), with the package @acme/design.md.\n\nIf it exists, read @LOCAL.md.\n', agent },
    { text: 'An application reads this prompt, so [its links](are/its/own.md).\n' },
  ],
  checkAgent(built, project, report) {
    const outputs = runtimeOutputsOf(built);
    if (!outputs.length) return;
    const tree = new ProjectTree(project.files, project.outputPaths);
    const roots = [tree.pathOf(project.manifest.root?.value ?? '.')];
    const places = outputs.map((output) => ({ output, bases: basesOf(tree.pathOf(output.path) ?? '/', roots) }));
    for (const place of places) findingsIn(place, places, tree, project).forEach(report);
  },
};
