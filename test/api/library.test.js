import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { countTokens } from 'gpt-tokenizer';
import { countTokens as countCl100k } from 'gpt-tokenizer/encoding/cl100k_base';
import * as promptc from 'promptc';
import noDuplicateHeadings from 'remark-lint-no-duplicate-headings';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST, Project, project, REPOSITORY } from '../support/project.js';
import { TWO_AGENTS } from '../support/samples.js';
import { eventually } from '../support/watching.js';

const { build, check, compile, diff, watch } = promptc;

test('build, check and diff return what the commands print', async () => {
  const app = project(TWO_AGENTS);
  const config = app.path(MANIFEST);
  expect(await build({ config, agents: ['a'] })).toMatchObject({ ok: true, agents: [{ name: 'a', status: 'added' }] });
  app.edit('sources/rules.md', 'short', 'brief');
  expect(await check({ config })).toEqual(JSON.parse(app.run('check', '--format=json').stdout));
  expect(await diff({ config })).toEqual(JSON.parse(app.run('diff', '--format=json').stdout));
});

test("nothing throws for a user's mistake", async () => {
  const config = project().path('none.yaml');
  const results = await Promise.all([build, check, diff, compile].map((run) => run({ config })));
  await (await watch({ config, onResult: (result) => results.push(result) })).close();
  expect(results).toMatchObject(Array(5).fill({ ok: false, diagnostics: [{ code: 'manifest-missing' }] }));
});

test('watch reports each build until it is closed', async () => {
  const app = project(TWO_AGENTS);
  const results = [];
  const watcher = await watch({ config: app.folder, onResult: (result) => results.push(result) });
  expect(results).toMatchObject([{ ok: true }]);
  app.edit('sources/identity.md', 'careful', 'bold');
  await eventually(() => results.at(-1).written).toEqual(['dist/a/system_prompt.md', 'prompts.lock.json']);
  await watcher.close();
});

describe('compile', () => {
  test('writes nothing', async () => {
    const app = project(TWO_AGENTS);
    expect((await compile({ config: app.folder, agents: ['b'] })).agents).toMatchObject([
      { name: 'b', text: TWO_AGENTS['sources/rules.md'] },
    ]);
    expect([app.contents(), app.has('.promptc')]).toEqual([TWO_AGENTS, false]);
  });

  test("gives segments with their origins, and each fragment's mdast and frontmatter", async () => {
    const files = {
      'p/x.config.yaml': 'vars: { P: Acme }\nagents: { a: { fragments: a.md } }',
      'p/sources/a.md': '---\nglobs: **/*.ts\n---\n<rules>\n# *{{P}}* in {{CWD}}\n',
    };
    const [{ segments, fragments }] = (await compile({ files, config: 'p/x.config.yaml' })).agents;
    expect(segments.map(({ kind, text, origin }) => [kind, text, origin?.line, origin?.column])).toEqual([
      ['text', '<rules>\n# *', 4, 1],
      ['var', 'Acme', 5, 4],
      ['text', '* in ', 5, 9],
      ['placeholder', '{{CWD}}', 5, 14],
      ['separator', '\n', undefined, undefined],
    ]);
    expect(fragments[0].frontmatter).toEqual({ globs: '**/*.ts' });
    expect(fragments[0].mdast.children).toMatchObject([
      { type: 'yaml', value: 'globs: **/*.ts' },
      { type: 'paragraph' },
      { type: 'heading', position: { start: { line: 5 } }, children: [{ type: 'emphasis' }, { type: 'text' }] },
    ]);
  });

  test('counts with the named tokenizer, and reads special tokens as text', async () => {
    const text = 'Größenwahn 文件 <|endoftext|>\n';
    const tokensWith = async (tokenizer) =>
      (
        await compile({
          files: { [MANIFEST]: `tokenizer: ${tokenizer}\nagents: { a: { fragments: a.md } }`, 'sources/a.md': text },
        })
      ).agents[0].tokens;
    const asText = { disallowedSpecial: new Set() };
    expect([await tokensWith('o200k_base'), await tokensWith('cl100k_base')]).toEqual([
      countTokens(text, asText),
      countCl100k(text, asText),
    ]);
  });

  test('warns of the date ahead of a long prompt, and not after it', async () => {
    const codesFor = async (text) =>
      (await compile({ files: { ...TWO_AGENTS, 'sources/rules.md': text } })).diagnostics.map(({ code }) => code);
    expect(await codesFor(`{{DATE}}\n${'word '.repeat(1100)}`)).toEqual(['cache-prefix']);
    expect(await codesFor(`{{DATE}}\n${'word '.repeat(1000)}`)).toEqual([]);
    expect(await codesFor(`{{OS}}\n${'word '.repeat(1100)}{{DATE}}`)).toEqual([]);
  });
});

describe('remark plugins', () => {
  const files = { ...TWO_AGENTS, 'sources/rules.md': '---\nname: x\n---\n# One\n\n# One\n' };

  test("a remark-lint rule's messages become located diagnostics", async () => {
    const app = project(files);
    const warning = {
      code: 'plugin-message',
      severity: 'warning',
      file: 'sources/rules.md',
      line: 6,
      column: 1,
      endColumn: 6,
      agents: ['a', 'b'],
    };
    expect(await compile({ files, remarkPlugins: [noDuplicateHeadings] })).toMatchObject({
      ok: true,
      diagnostics: [warning],
    });
    expect(await build({ config: app.folder, remarkPlugins: [[noDuplicateHeadings, ['error']]] })).toMatchObject({
      ok: false,
      written: [],
    });
  });

  test('never change the output', async () => {
    const clear = () => (tree) => {
      tree.children = [];
    };
    expect((await compile({ files, remarkPlugins: [clear] })).agents).toEqual((await compile({ files })).agents);
  });

  test('that throw give an error', async () => {
    const broken = () => () => Promise.reject(new Error('broken'));
    expect(await compile({ files, remarkPlugins: [broken] })).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'plugin-message' }, { code: 'plugin-message' }],
    });
  });
});

test('schema.json accepts the example, and refuses what the compiler refuses', () => {
  const repository = new Project(REPOSITORY);
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(repository.read('schema.json')));
  expect(isValid(parse(readFileSync(repository.path(MANIFEST), 'utf8')))).toBe(true);
  for (const agent of [{ fragmnts: [] }, { budget: 'many' }, { targets: { opencode: { color: 'blue' } } }]) {
    expect(isValid({ agents: { a: agent } })).toBe(false);
  }
});
