import { describe, expect, it } from 'vitest';
import { textOf } from '../../src/base/source-file.js';
import { SourceMap } from '../../src/compiler/model.js';
import { MANIFEST, project } from '../support/project.js';
import { compileInternally } from '../support/prompts.js';

const FILES = {
  [MANIFEST]: `vars: { TEAM: core }
agents:
  base:
    abstract: true
    targets:
      claude-code: { model: opus }
  a:
    extends: base
    description: Reviews code
    fragments: [one.md, two.md]
    targets:
      claude-code: { extra: { bias: 2 } }
      kimi-cli: { system_prompt_args: { ROLE: lead } }
      module: {}
`,
  'sources/one.md': 'Use `${HOME}`.\nBe brief.\n',
  'sources/two.md': 'Ask {{TEAM}} "first".\nBe brief.\nThen stop.\n',
};

const outputAt = (path) => compileInternally(FILES).agents[0].outputs.find((output) => output.path === path);

function settingsIn(path) {
  const settings = outputAt(path).segments.filter(({ kind }) => kind === 'setting');
  return Object.fromEntries(
    settings.map(({ key, origin, isDefault }) => [key.join('.'), !isDefault && textOf(origin)]),
  );
}

it('a setting leads to where the manifest gives it, in a parent too', () => {
  expect(settingsIn('.claude/agents/a.md')).toEqual({
    name: false,
    description: 'Reviews code',
    model: 'opus',
    bias: '2',
  });
  expect(settingsIn('.kimi/agents/a.yaml')).toEqual({
    version: false,
    'agent.extend': false,
    'agent.name': false,
    'agent.system_prompt_path': false,
    'agent.system_prompt_args.ROLE': 'lead',
  });
  expect(settingsIn('dist/a/prompt.js')).toEqual({ description: 'Reviews code' });
});

it.each([
  ['.kimi/agents/a.md', 'sources/one.md', '${HOME}', '${"${"}HOME}'],
  ['dist/a/prompt.json', 'sources/two.md', '"first".\nBe', '\\"first\\".\\nBe'],
  ['.claude/agents/a.md', MANIFEST, 'core', 'core'],
  ['.claude/agents/a.md', MANIFEST, 'opus', 'model: opus\n'],
])('a source span leads to its text in %s', (path, file, written, expected) => {
  const { segments, content } = outputAt(path);
  const start = FILES[file].indexOf(written);
  const ranges = new SourceMap(segments).rangesOf({ source: { path: file }, start, end: start + written.length });
  expect(ranges.map((range) => content.slice(range.start, range.end))).toEqual([expected]);
});

describe('output-modified', () => {
  it.each([
    ['.kimi/agents/a.md', 'brief.\nThen', 'short.\nThen', 'sources/two.md', 2],
    ['.kimi/agents/a.md', 'HOME', 'USER', 'sources/one.md', 1],
    ['dist/a/prompt.json', 'brief.\\nThen', 'short.\\nThen', 'sources/two.md', 2],
    ['dist/a/prompt.js', 'Then stop.', 'Then stop. Please.', 'sources/two.md', 3],
    ['.claude/agents/a.md', 'opus', 'haiku', MANIFEST, 6],
    ['.claude/agents/a.md', 'Reviews code', 'Reviews code well', MANIFEST, 9],
    ['.kimi/agents/a.yaml', 'lead', 'chief', MANIFEST, 13],
  ])('names the source of an edit in %s of %j', (path, from, to, file, line) => {
    const { diagnostics } = project(FILES).build().edit(path, from, to).json('build');
    expect(diagnostics).toMatchObject([{ code: 'output-modified', file: path, related: [{ file, line }] }]);
  });

  it('passes over a setting that was changed in the manifest', () => {
    const app = project(FILES).build().edit(MANIFEST, 'opus', 'haiku').edit('.claude/agents/a.md', 'stop', 'rest');
    expect(app.json('build').diagnostics).toMatchObject([{ related: [{ file: 'sources/two.md', line: 3 }] }]);
  });
});
