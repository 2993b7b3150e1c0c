// Texts that are made to be slow, at two sizes. Ten times the text may cost at most twelve times the time.
import { ok } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { judge, show } from './figures.js';
import { CLI, timed } from './tools.js';
import { writeFiles } from './workloads.js';

const SIZES = [100_000, 1_000_000];

const PIECES = [
  ...['[a](', '[a](b)', '[', '[a]: ', '![[', '](', '<a ', '<!--', '*a **[![b ', '_a', '\\*', '`', '`a/b` ', '``` \n'],
  ...['{{a `', '{{CWD}} `', '${a `', '<<a `', '$<a `', '{file: ', '{% a ', '{# ', '{{NOPE}}', '@a/b ', '@', '&a'],
  ...[
    'a',
    ' ',
    '\n',
    '文',
    '# a b\n',
    '- a\n',
    '> a\n',
    '| a ',
    '---\n',
    'a\n=\n',
    'npm run a\n',
    'http://a',
    '\u202e',
  ],
];

const PROJECTS = {
  build: (text) => [
    ['prompts.config.yaml', 'agents: { a: { fragments: [a.md], targets: { agents-md: { maxBytes: 9000000 } } } }'],
    ['sources/a.md', text],
  ],
  lint: (text) => [['CLAUDE.md', text]],
};

function time(command, text, scratch) {
  const folder = mkdtempSync(join(scratch, 'growth-'));
  writeFiles(folder, PROJECTS[command](text));
  const { status, stderr, milliseconds } = timed([CLI, command, '--format=json'], folder);
  ok(status === 0 || status === 1, stderr);
  rmSync(folder, { recursive: true });
  return milliseconds;
}

export function timeGrowth(scratch) {
  const runs = Object.keys(PROJECTS).flatMap((command) =>
    PIECES.map((piece) => {
      const [small, large] = SIZES.map((size) =>
        time(command, `Text ${piece.repeat(size / Buffer.byteLength(piece))} {{OS}}\n`, scratch),
      );
      return { name: `${command} of ${JSON.stringify(piece)}`, large, ratio: large / small };
    }),
  );
  for (const { name, ratio } of runs.toSorted((a, b) => b.ratio - a.ratio).slice(0, 5))
    judge(`${name}: ten times`, ratio, 'x', 12);
  for (const { name, large } of runs.toSorted((a, b) => b.large - a.large).slice(0, 5)) show(`${name}: 1 MB`, large);
}
