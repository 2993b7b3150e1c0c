import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_LOOP_ITERATIONS, MAX_LOOP_OUTPUT, MAX_NESTING } from '../../src/runtime/format.js';
import { branch, compiled, declared, item, loop, section, TYPED_AGENT } from '../runtime/compiled.js';
import { generatedCase, generatedPrompt } from '../support/generated-prompts.js';
import { spawnPython } from '../support/jinja.js';
import { MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';
import { pythonSource, renderInJavaScript, renderInPython } from '../support/python.js';

/** Returns the results, once both runtimes have agreed on each. */
function renderInBoth(jobs) {
  const inPython = renderInPython(jobs.map(([agent, cases]) => ({ source: pythonSource(agent), cases })));
  return jobs.flatMap(([agent, cases], job) =>
    cases.map((each, index) => {
      const expected = renderInJavaScript(agent, each);
      expect(inPython[job][index], `job ${job}, case ${index}`).toEqual(expected);
      return expected;
    }),
  );
}

it('Python and JavaScript agree on generated prompts and values', () => {
  const cases = fc.array(generatedCase, { minLength: 8, maxLength: 8 });
  const results = renderInBoth(fc.sample(fc.tuple(generatedPrompt, cases), { ...settings(200), unbiased: true }));
  const share = (test) => results.filter(test).length / results.length;
  expect(share(({ text }) => text)).toBeGreaterThan(0.5);
  expect(share(({ truncated }) => truncated?.some(({ dropped }) => dropped))).toBeGreaterThan(0.1);
  expect(share(({ text }) => text?.includes('[truncated]'))).toBeGreaterThan(0.05);
});

it('both take a flag among the values, and refuse one that is respelt or given twice', () => {
  const agent = compiled({
    flags: { can_refund: { default: true, values: [true, false] } },
    sections: [section(['Help.']), section(['Refund.'], { flag: 'can_refund', in: [true] })],
  });
  const cases = [
    { values: { can_refund: false }, flags: {} },
    { values: {}, flags: { canRefund: false } },
    { values: { CAN_REFUND: false }, flags: {} },
    { values: { can_refund: false }, flags: { can_refund: true } },
  ];
  const results = renderInBoth([[agent, cases]]).map(({ text, error }) => text ?? Boolean(error));
  expect(results).toEqual(['Help.\n', true, true, true]);
});

it('no value changes the fixed prefix of a generated prompt without a cache break', () => {
  const hasOnePrefix = (prompt, first, second) => {
    const agent = { ...prompt, sections: prompt.sections.map((each) => ({ ...each, cacheBreak: false })) };
    const results = [first, second].map(({ values }) => renderInJavaScript(agent, { values, flags: first.flags }));
    fc.pre(results.every(({ error }) => !error));
    expect(results[0].fixedPrefix).toBe(results[1].fixedPrefix);
    expect(results[0].text.startsWith(results[0].fixedPrefix)).toBe(true);
  };
  fc.assert(fc.property(generatedPrompt, generatedCase, generatedCase, hasOnePrefix), settings(500));
});

it('both have the same limits', () => {
  const agentOf = (text, maxTokens) =>
    compiled({ placeholders: { L: declared({ list: true, maxTokens }) }, sections: [section(text)] });
  const nested = (depth) => (depth ? [branch({ all: [] }, nested(depth - 1))] : ['deep']);
  const items = (length, text) => ({ values: { L: Array(length).fill(text) }, counter: 'words' });
  const results = renderInBoth([
    [agentOf(nested(MAX_NESTING)), [{}]],
    [agentOf(nested(MAX_NESTING + 1)), [{}]],
    [agentOf([loop('x', 'L', [])]), [items(MAX_LOOP_ITERATIONS, ''), items(MAX_LOOP_ITERATIONS + 1, '')]],
    [agentOf([loop('x', 'L', ['😀'.repeat(512)])]), [items(MAX_LOOP_OUTPUT / 1024 + 1, '')]],
    [agentOf([loop('x', 'L', [item('x')])], 3), [items(MAX_LOOP_ITERATIONS + 1, 'a ')]],
  ]);
  expect(results.map(({ text, error }) => text ?? error.split(': ')[1])).toEqual([
    'deep\n',
    'its branches and loops nest more than 100 deep.',
    '\n',
    'its loops run more than 200000 times.',
    'its loops write more than 16 MiB.',
    'a a a \n',
  ]);
});

it('Python names what is wrong with a value or a flag', () => {
  const values = { CWD: '', BOTH: '', GIT: '' };
  const wrong = [
    [{ values: { ...values, CWD: 1 } }, 'CWD must be a string, but its type is int'],
    [{ values: { ...values, NOTES: 'a' } }, 'NOTES must be a list, but its type is str'],
    [{ values: { ...values, SKILLS: ['a'] } }, 'SKILLS[0] must be a record'],
    [{ values: { ...values, SKILLS: [{}] } }, 'SKILLS[0] needs the field name'],
    [{ values, flags: { has_git: 1 } }, 'cannot be 1. Use one of: True, False.'],
    [{ values, flags: { model: 'gemini' } }, "cannot be 'gemini'"],
    [{ template: 'other' }, 'no template named "other". Available: fix-bug, fix_bug, 404.'],
  ];
  const [results] = renderInPython([{ source: pythonSource(TYPED_AGENT), cases: wrong.map(([each]) => each) }]);
  expect(results).toEqual(wrong.map(([, message]) => ({ error: expect.stringContaining(message) })));
});

it('a built prompt.py is imported, and keeps text that looks like Python as text', () => {
  const text = `''') """ \\''' \\N{x} # coding: latin-1 é😀 `;
  const app = project({
    'sources/a.md': `${text}{{CWD}}\n`,
    [MANIFEST]: 'agents: { coder: { fragments: a.md, targets: [python] } }',
  }).build();
  const program = 'import json; from dist.coder.prompt import render; print(json.dumps(render({"CWD": "/"}).text))';
  const { stdout, stderr } = spawnPython(['-W', 'error', '-c', program], { cwd: app.folder });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toBe(`${text}/\n`);
});

it('mypy --strict passes prompt.py and right calls, and refuses wrong ones', () => {
  const call = (values, flags = '') => `many.render({"CWD": "", "BOTH": "", ${values}}, {${flags}})`;
  const right = [
    `${call('')}.fixed_prefix.upper()`,
    call('"BRANCH": "", "GIT": None, "NOTES": ["a"], "SKILLS": [{"name": "a"}, {"name": "b", "class": "c"}]'),
    call('', '"model": "gpt-6", "role": "guest", "has_git": False'),
    'many.render_template("fix-bug", {"TASK": ""}).text.upper()',
    'many.render_template("404")',
    'one.render_template("fix-bug", {"TASK": ""}, count_tokens=len)',
    'bare.render()',
  ];
  const wrong = [
    'many.render()',
    'many.render({"CWD": ""})',
    call('"TASK": ""'),
    call('"NOTES": "a"'),
    call('"SKILLS": [{"class": "c"}]'),
    call('', '"role": "admin"'),
    call('', '"has_gti": True'),
    'many.render_template("fix-bug")',
    'many.render_template("fix_bug", {"TASK": ""})',
    'one.render_template("other", {"TASK": ""})',
  ];
  const calls = [...right, ...wrong];
  const app = project({
    'many.py': pythonSource(TYPED_AGENT),
    'one.py': pythonSource({ ...TYPED_AGENT, templates: TYPED_AGENT.templates.slice(0, 1) }),
    'bare.py': pythonSource(compiled()),
    'use.py': ['import bare, many, one', ...calls].join('\n'),
  });
  const { stdout, stderr } = spawnPython(['-m', 'mypy', '--strict', '--python-version=3.10', '.'], { cwd: app.folder });
  const refused = Array.from(stdout.matchAll(/^(\S+):(\d+): error.*/gm), ([error, file, line]) =>
    file === 'use.py' ? calls[line - 2] : error,
  );
  expect([...new Set(refused)], stdout + stderr).toEqual(wrong);
});
