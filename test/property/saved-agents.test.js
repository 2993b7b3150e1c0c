import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { build, check, compile } from 'promptc';
import { expect, onTestFinished, test } from 'vitest';
import { Editor } from '../support/editor.js';
import { MANIFEST_CHANGES, MANY_AGENTS, toggled } from '../support/many-agents.js';
import { MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';

const FRAGMENTS = ['app', 'run', 'rules/1', 'rules/2', 'tone', 'part', 'repo', 'lead', 'plain', 'spare'].map(
  (name) => `sources/${name}.md`,
);
const OTHERS = ['docs/guide.md', 'docs/more.md', 'gone.md', 'sources/pdf/notes.txt', 'sources/pdf/more.txt'];
const OUTPUTS = ['AGENTS.md', 'dist/plain/system_prompt.md', 'dist/app/cases/one.md', '.claude/skills/pdf/notes.txt'];
const TEXTS = [
  ...['One.\n', 'Two, for {{TEAM}}.\n', 'See [it](gone.md), or `docs/more.md`.\n', '{{input}}\n', '{{OWN}}\n'],
  ...['<!-- promptc: allow link-broken -->\n[it](gone.md)\n', '{% if target == "cursor" %}\nNever.\n{% endif %}\n'],
  ...['{% if fast %}Fast.{% endif %} Slow.\n', '[Built](dist/plain) and [not](x/system_prompt.md)\n'],
];

const oneOf = (choices) => fc.constantFrom(...choices);
const edit = fc.oneof(
  { weight: 10, arbitrary: fc.record({ write: oneOf([...FRAGMENTS, ...OTHERS]), text: oneOf(TEXTS) }) },
  { weight: 5, arbitrary: fc.record({ change: oneOf(MANIFEST_CHANGES) }) },
  {
    weight: 2,
    arbitrary: fc.record({ remove: oneOf([...OTHERS, ...OUTPUTS, 'sources/rules/2.md', 'sources/spare.md']) }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      move: oneOf([...OTHERS, 'sources/rules/1.md', 'sources/spare.md']),
      to: oneOf([...OTHERS, ...FRAGMENTS]),
    }),
  },
  fc.record({ write: oneOf(OUTPUTS), text: oneOf(TEXTS) }),
  fc.constant({}),
);

function apply(app, { write, text, change, remove, move, to }) {
  if (write) app.write({ [write]: text });
  if (change) app.write({ [MANIFEST]: toggled(app.read(MANIFEST), change) });
  if (remove && app.has(remove)) app.remove(remove);
  if (!move || !app.has(move)) return;
  mkdirSync(dirname(app.path(to)), { recursive: true });
  renameSync(app.path(move), app.path(to));
}

test('under edits, moves and deletions, a build that reuses agents gives what one without the cache gives', async () => {
  const step = fc.record({ edit, command: oneOf([build, build, build, check]), force: fc.boolean() });
  const runs = { partial: 0, all: 0 };
  const isSame = async (steps) => {
    const [cached, uncached] = [project(MANY_AGENTS), project(MANY_AGENTS)];
    for (const { edit: each, command, force } of [{ edit: {}, command: build }, ...steps]) {
      const before = cached.contents();
      for (const app of [cached, uncached]) apply(app, each);
      const options = command === build ? { force } : {};
      const compiled = new Set();
      const onProgress = (activity) => activity.startsWith('compiling') && compiled.add(activity);
      const [actual, expected] = [
        await command({ ...options, config: cached.folder, onProgress }),
        await command({ ...options, config: uncached.folder, cache: false }),
      ].map(({ backups, ...result }) => ({ ...result, backups: backups.map(({ path }) => path) }));
      expect(actual).toEqual(expected);
      expect(cached.contents()).toEqual(uncached.contents());
      runs.all++;
      if (compiled.size > 0 && compiled.size < 5) runs.partial++;
      // A mistake is taken back, or the rest of the history would build nothing.
      if (actual.agents.length) continue;
      for (const app of [cached, uncached]) {
        for (const name of Object.keys(app.contents())) if (!(name in before)) app.remove(name);
        app.write(before);
      }
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), isSame), settings(20));
  expect(runs.partial / runs.all).toBeGreaterThan(0.25);
});

test("after any edits of the manifest, the editor's diagnostics are those of a fresh compilation", async () => {
  const app = project(MANY_AGENTS);
  const editor = await Editor.start(app.folder);
  onTestFinished(() => editor.stop());
  let yaml = MANY_AGENTS[MANIFEST];
  editor.open(MANIFEST);
  for (const change of fc.sample(oneOf(MANIFEST_CHANGES), settings(120))) {
    yaml = toggled(yaml, change);
    editor.setText(MANIFEST, yaml);
    const { diagnostics } = await compile({ files: { ...MANY_AGENTS, [MANIFEST]: yaml } });
    const expected = diagnostics.map(({ file = MANIFEST, line = 1, code }) => `${file}:${line} ${code}`);
    const shown = (await editor.problems()).map((problem) => problem.split(' ', 2).join(' '));
    expect(new Set(shown), yaml).toEqual(new Set(expected));
  }
});
