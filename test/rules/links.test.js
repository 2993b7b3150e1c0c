import { compile } from 'promptc';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { eventually, startWatching } from '../support/watching.js';

function filesOf(text, targets = '[agents-md]', others = {}) {
  return {
    [MANIFEST]: `agents: { a: { description: Helps., fragments: [core/a.md], targets: ${targets} } }`,
    'sources/core/a.md': text,
    ...others,
  };
}

async function broken(...args) {
  const { diagnostics } = await compile({ files: filesOf(...args) });
  return diagnostics.map(({ code, excerpt: { text, start, end }, fix }) =>
    [code === 'link-broken' ? text.slice(start, end) : code, ...(fix ? [fix[0].text] : [])].join(' -> '),
  );
}

/** Each with the name of its file. */
const UNUSUAL_LINKS = [
  ['[a]:\n  FOLDER/a.md\n', 'a.md'],
  ['- [a]: FOLDER/a.md\n', 'a.md'],
  ['> [a](\n> FOLDER/a.md)\n', 'a.md'],
  ['# [a](FOLDER/a.md?raw#top)\n', 'a.md'],
  ['[a](FOLDER/a((b)).md)\n', 'a((b)).md'],
  ['[a](FOLDER/a\\).md)\n', 'a).md'],
  ['[a](FOLDER/&eacute;.md)\n', 'é.md'],
  ['[a](FOLDER/&#233;.md#top)\n', 'é.md'],
  ['[![a](FOLDER/a.md)](https://a.example)\n', 'a.md'],
];

describe('link-broken', () => {
  test('finds links, images and definitions, and corrects their case', async () => {
    const text =
      '[a](Docs/my%20guide.md#top) ![b](<img/logo (1).png> "Logo") [c](./api.md) [d](docs/)\n\n[e]: gone.md\n';
    expect(await broken(text, undefined, { 'docs/My Guide.md': '', 'docs/api.md': '' })).toEqual([
      'Docs/my%20guide.md -> docs/My%20Guide.md',
      'img/logo (1).png',
      './api.md',
      'gone.md',
    ]);
  });

  test.each(UNUSUAL_LINKS)('finds the link in %j', async (text) => {
    expect(await broken(text.replace('FOLDER', 'gone'))).toEqual([expect.stringMatching(/^gone\/.*\.md$/)]);
  });

  test('passes over addresses, anchors, code, patterns and other outputs', async () => {
    const text =
      '[a](https://a.example/b.md) [b](#top) [c](/c.md) `[d](d.md)` [e](path/to/e.md) \\[f](f.md) [g](dist/a/)\n\n' +
      '```\n[h](h.md) @h.md\n```\n\n[i](AGENTS.md) ada@example.md\n\n[^1]: Ibid.\n';
    expect(await broken(text)).toEqual([]);
  });

  test("tells a skill's side files from examples", async () => {
    const text =
      'See `references/security.md` and references/gone.md. Name yours `references/filename.md`.\n\n' +
      '- `references/operations.md`: operations\n- `references/Security.md`: keys\n';
    const found = await broken(text, '{ skill: { path: skills/a/SKILL.md } }', {
      'skills/a/references/Security.md': '',
    });
    expect(found).toEqual([
      'references/security.md -> references/Security.md',
      'references/gone.md',
      'references/operations.md',
    ]);
  });

  test('reports a missing import of CLAUDE.md once, and follows it from its own folder', async () => {
    const targets = '{ agents-md: { path: app/CLAUDE.md } }';
    expect(await broken('@docs/a.md\n@b.md\n', targets, { 'docs/a.md': '', 'app/b.md': '' })).toEqual(['docs/a.md']);
  });

  test('offers no fix that would break the link in another output', async () => {
    const targets = '{ agents-md: { path: [AGENTS.md, docs/AGENTS.md] } }';
    expect(await broken('[a](api.md)\n', targets, { 'docs/api.md': '', 'API.md': '' })).toEqual(['api.md']);
  });

  test.each(['Write `docs/plan.md`.', 'See [it](docs/plan.md).', '![it](plan.md)', 'Read @docs/plan.md now.'])(
    "only suggests another folder's file for %s",
    (text) => {
      const others = { 'docs/old/plan.md': '' };
      const runs = [
        [project({ 'AGENTS.md': text, ...others }), 'lint'],
        [project(filesOf(text, undefined, others)).build(), 'check'],
      ];
      for (const [app, command] of runs) {
        const { fixed, diagnostics } = app.json(command, '--fix');
        expect([fixed, diagnostics.map(({ help }) => help)]).toEqual([[], ['did you mean `docs/old/plan.md`?']]);
      }
    },
  );

  test.each([
    ['core/tone.md', 'old/tone.md', false],
    ['tone.md', 'old/tone.md', false],
    ['core/tone.md', 'cores/tone.md', false],
    ['prats/tone.md', 'parts/tone.md', true],
    ['core/tnoe.md', 'core/tone.md', true],
  ])('the missing fragment %s is corrected to %s: %s', async (written, actual, isFixed) => {
    const files = filesOf(`{file:../${written}}\n`, undefined, { [`sources/${actual}`]: 'Be kind.\n' });
    const { help, fix } = (await compile({ files })).diagnostics.find(({ code }) => code === 'fragment-missing');
    expect([help, Boolean(fix)]).toEqual([expect.stringContaining('tone.md`?'), isFixed]);
  });

  test('sees a linked file go and come back, through the cache and the saved result', () => {
    const app = project(filesOf('[a](docs/deep/a.md)\n', undefined, { 'docs/deep/a.md': '' })).build();
    expect([app.json('check').codes, app.json('check').codes]).toEqual([[], []]);
    app.remove('docs/deep/a.md');
    expect([app.json('check').codes, app.json('build').codes]).toEqual([['link-broken'], ['link-broken']]);
    expect(app.write({ 'docs/deep/a.md': '' }).json('check').codes).toEqual([]);
  });

  test('sees a linked file go and come back while watching', async () => {
    const app = project(filesOf('[a](docs/deep/a.md)\n', undefined, { 'docs/deep/a.md': '' }));
    const session = await startWatching(app);
    expect(session.last.diagnostics).toEqual([]);
    app.remove('docs/deep/a.md');
    await eventually(() => session.last.diagnostics).toMatchObject([{ code: 'link-broken' }]);
    app.write({ 'docs/deep/a.md': '' });
    await eventually(() => session.last.diagnostics).toEqual([]);
  });
});

describe('rebaseLinks', () => {
  const REBASED = '{ agents-md: { rebaseLinks: true } }';
  const others = { 'docs/a b.md': '', 'sources/parts/b.md': '![b](logo.png)', 'sources/parts/logo.png': '' };
  const text = '[a](../../docs/a%20b.md#top) `[a](../../docs/a%20b.md)` [c](docs/) {file:../parts/b.md}\n';

  test('is on by default, for a link that works only beside its fragment', async () => {
    const files = filesOf(`${text}[d](d.md)\n`, undefined, { ...others, 'd.md': '', 'sources/core/d.md': '' });
    const { diagnostics, agents } = await compile({ files });
    expect(diagnostics.filter(({ code }) => code === 'link-broken')).toEqual([]);
    expect(agents[0].outputs.at(-1).content).toMatch(
      /^\[a\]\(docs\/a%20b.md#top\).*\(sources\/parts\/logo.png\)\n\[d\]\(d.md\)/,
    );
  });

  test('is suggested where it is turned off', async () => {
    const { diagnostics } = await compile({ files: filesOf(text, '{ agents-md: { rebaseLinks: false } }', others) });
    expect(diagnostics.map(({ help }) => help)).toEqual([
      expect.stringContaining('set `rebaseLinks: true` on the target, or write `docs/a b.md`'),
      expect.stringContaining('or write `sources/parts/logo.png`'),
    ]);
  });

  test.each(UNUSUAL_LINKS)('rewrites the link in %j', async (text, name) => {
    const files = filesOf(text.replace('FOLDER', '../../docs'), REBASED, { [`docs/${name}`]: '' });
    const { diagnostics, agents } = await compile({ files });
    const written = name.replaceAll('(', '%28').replaceAll(')', '%29');
    expect(diagnostics).toEqual([]);
    expect(agents[0].outputs.at(-1).content).toBe(text.replace(/FOLDER.*?\.md/, `docs/${written}`));
  });

  test('rewrites an image and the link around it', async () => {
    const files = filesOf('[![a](../parts/logo.png)](../parts/b.md)\n', REBASED, others);
    const { agents } = await compile({ files });
    expect(agents[0].outputs.at(-1).content).toBe('[![a](sources/parts/logo.png)](sources/parts/b.md)\n');
  });

  test('rewrites each such link for each file, from the fragment or the include that holds it', () => {
    const targets = '{ agents-md: { path: [AGENTS.md, app/AGENTS.md], rebaseLinks: true } }';
    const app = project(filesOf(text, targets, others)).build('--strict');
    const expected = (up) =>
      `[a](${up}docs/a%20b.md#top) \`[a](../../docs/a%20b.md)\` [c](docs/) ![b](${up}sources/parts/logo.png)\n`;
    expect([app.read('AGENTS.md'), app.read('app/AGENTS.md')]).toEqual([expected(''), expected('../')]);
    expect(app.prompt('a')).toContain('[a](../../docs/a%20b.md#top)');
  });
});
