import { ok } from 'node:assert';
import fc from 'fast-check';
import { compile } from 'promptc';
import { render } from 'promptc/runtime';
import { expect, test } from 'vitest';
import { parseFragment } from '../../src/compiler/1-parse/fragment/parse.js';
import { inputs, manifestFor, templates } from '../support/logic.js';
import { MANIFEST } from '../support/project.js';
import { compileInternally, ORACLES } from '../support/prompts.js';
import { settings, textOf } from '../support/property.js';

const LONG_HUNT_MS = 3_600_000;

async function moduleOf(files, agent, flags) {
  const manifest = manifestFor({ fragments: ['a.md', 'c.md'], targets: ['module'], ...agent }, flags);
  const { agents, diagnostics } = await compile({ files: { ...files, [MANIFEST]: manifest } });
  const json = agents[0]?.outputs.find(({ path }) => path.endsWith('.json')).content;
  return { module: json && JSON.parse(json), codes: diagnostics.map(({ code }) => code) };
}

const project = fc.record({
  'sources/a.md': templates({ hasLists: false, pieces: ['w {file:b.md} w', '\n> {file:b.md}\n'] }),
  'sources/b.md': templates({ hasLists: false }),
  'sources/c.md': templates({ hasLists: false }),
});

test('a flag gives the same text whether it is decided when building or at run time', async () => {
  await fc.assert(
    fc.asyncProperty(project, inputs, async (files, options) => {
      const [open, decided] = [await moduleOf(files), await moduleOf(files, {}, options.flags)];
      expect(render(open.module, options).text).toBe(render(decided.module, options).text);
    }),
    settings(100),
  );
});

test('a budget that any case exceeds is reported', async () => {
  await fc.assert(
    fc.asyncProperty(project, inputs, async (files, { flags }) => {
      const { text } = render((await moduleOf(files)).module, { flags, values: { OS: '', CWD: 'x' } });
      const tokens = ORACLES.o200k_base(text);
      if (tokens) expect((await moduleOf(files, { budget: tokens - 1 })).codes).toContain('budget-exceeded');
    }),
    settings(40),
  );
});

const tagSoup = textOf(
  [
    ...[
      '{%',
      '%}',
      '{%-',
      '-%}',
      '{%+',
      '+%}',
      '{% if a %}',
      '{% elif b %}',
      '{% else %}',
      '{% endif %}',
      '{% endfor %}',
    ],
    ...[
      '{% for x in NOTES %}',
      '{% for x in LANGS %}',
      '{% if ',
      ' %}',
      'a',
      'x',
      'x.y',
      'loop.last',
      'OS',
      ' not ',
      ' and ',
    ],
    ...[
      ' or ',
      ' in ',
      ' is ',
      'defined',
      '==',
      '!=',
      '(',
      ')',
      '[',
      ']',
      ',',
      '"',
      "'",
      '"s"',
      '|',
      '\\',
      ' ',
      '\n',
      '\n\n',
    ],
    ...[
      '`',
      '\n```\n',
      '    ',
      '> ',
      '# ',
      '{{x}}',
      '{{x.y}}',
      '{{',
      '}}',
      '<!-- promptc: ',
      '-->',
      '{file:b.md}',
      '😀',
    ],
  ],
  14,
);

test(
  'any text parses to a tree whose nodes are in order',
  () => {
    fc.assert(
      fc.property(tagSoup, (text) => {
        const { tree, problems } = parseFragment({ path: 'a.md', text });
        ok(problems.every(({ at }) => at.start >= 0 && at.start <= at.end && at.end <= text.length));
        let reached = 0;
        const pass = ({ start, end }) => {
          ok(reached <= start && start <= end && end <= text.length);
          reached = end;
        };
        const visit = (node) => {
          if (node.tag) pass(node.tag);
          if (node.children) node.children.forEach(visit);
          else pass(node);
          if (node.endTag) pass(node.endTag);
        };
        visit(tree);
      }),
      settings(5000),
    );
  },
  LONG_HUNT_MS,
);

test(
  'any text compiles or is refused, and no tag is left half done',
  () => {
    const manifest = manifestFor({ fragments: [{ path: 'a.md', headingOffset: 1 }], targets: ['module', 'kimi-cli'] });
    fc.assert(
      fc.property(tagSoup, (text) => {
        const files = { [MANIFEST]: manifest, 'sources/a.md': text, 'sources/b.md': '{% if b %}\nb\n{% endif %}\n' };
        const { agents, problems } = compileInternally(files);
        if (problems.diagnostics().some(({ severity }) => severity === 'error')) return;
        const module = JSON.parse(agents[0].outputs.find(({ path }) => path.endsWith('.json')).content);
        ok(typeof render(module, { values: { OS: 'x', NOTES: ['n'] } }).text === 'string');
      }),
      settings(1000),
    );
  },
  LONG_HUNT_MS,
);
