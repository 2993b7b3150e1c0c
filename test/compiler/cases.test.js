import { describe, expect, test } from 'vitest';
import { render } from '../../src/runtime/index.js';
import { MANIFEST, project } from '../support/project.js';
import { REVIEW, SMALL } from '../support/review-agent.js';

const VALUES = 'sources/cases/small.json';
const snapshot = (app, name) => app.read(`dist/review/cases/${name}.md`);

test('a case is rendered to a snapshot, which `render --case` prints', () => {
  const app = project(REVIEW).build();
  expect(snapshot(app, 'small')).toBe(
    '--- system ---\nYou review code.\n\n--- user ---\nAda changed:\n<diff>+1 | 2</diff> in a.py\n\n\n--- assistant ---\n```json\n',
  );
  expect(snapshot(app, 'taught')).toMatch(/Refuse what has no test[\s\S]*It is fine/);
  expect(snapshot(app, 'again')).toBe('Try again. It was no JSON.');
  for (const name of ['small', 'taught', 'again'])
    expect(app.run('render', 'review', '--case', name).stdout).toBe(snapshot(app, name));
  expect(app.run('render', 'review', '--case', 'small', '--flag', 'strict').stdout).toContain('Refuse');
  expect(app.run('render', 'review', '--case', 'smal').stderr).toContain('did you mean `small`?');
});

test('a case, the command and the application cut a value in the same place', () => {
  const files = Array.from({ length: 40 }, (_, index) => ({
    path: `файл${index}.py`,
    diff: 'Check the documentation.',
  }));
  const values = { author: { name: 'Ada Lovelace '.repeat(30) }, files };
  const app = project({ ...REVIEW, [VALUES]: JSON.stringify(values) }).build();
  const sent = render(JSON.parse(app.read('dist/review/prompt.json')), { values });
  expect(sent.truncated.map(({ placeholder }) => placeholder)).toEqual(['author', 'files']);
  expect(app.json('render', 'review', '--values', VALUES)).toMatchObject({ text: sent.text, messages: sent.messages });
  expect(snapshot(app, 'small')).toContain(`--- user ---\n${sent.messages[0].content}\n`);
});

test.each(['full', 'paths'])('with lock: %s, an edit of a branch that is off shows as a changed case', (lock) => {
  const app = project(REVIEW).edit(MANIFEST, 'flags:', `lock: ${lock}\nflags:`).build().commit();
  app.edit('sources/system.md', 'no test', 'no test or no reason');
  expect(app.json('check')).toMatchObject({ status: 1, codes: expect.arrayContaining(['snapshot-drift']) });
  const { stdout } = app.run('build');
  expect(stdout).toMatch(/changed +dist\/review\/cases\/taught\.md +\+3/);
  expect(stdout).not.toContain('cases/small.md');
  expect(app.json('check').status).toBe(0);
});

test("a change of a case's values shows its words, and a removed case loses its snapshot", () => {
  const app = project(REVIEW).build().edit(VALUES, 'Ada', 'Grace');
  expect(app.run('build').stdout).toMatch(/cases\/small\.md:5 +§ case small[\s\S]*\[-Ada-\]\{\+Grace\+\}/);
  expect(app.edit(MANIFEST, / +again:.*\n/, '').json('build').removed).toEqual(['dist/review/cases/again.md']);
});

test('a snapshot that was edited by hand is kept, and cannot be pulled', () => {
  const app = project(REVIEW).build().edit('dist/review/cases/small.md', 'code', 'prose');
  expect([app.json('build').codes, app.json('pull').codes]).toEqual([['output-modified'], ['edit-unmapped']]);
});

describe('a case that does not fit is an error at its place', () => {
  test.each([
    ['a wrong type', VALUES, '"+1 | 2"', '3', `${VALUES}:3`, /files\[0\]\.diff must be a string/],
    ['a missing field', VALUES, '"name"', '"nom"', `${VALUES}:2`, /author needs the field name/],
    ['an unknown name', VALUES, '"files"', '"file"', `${VALUES}:3`, /no placeholder `file`/],
    ['a value that no branch of it reads', VALUES, '"files"', '"reason": 1, "files"', `${VALUES}:3`, /reason must be/],
    ['bad JSON', VALUES, '}]', '},]', `${VALUES}:3`, /trailing comma/],
    ['a missing value', MANIFEST, 'author: { name: Bo }, ', '', `${MANIFEST}:24`, /`author` has no value/],
    ['a value of the machine', 'sources/retry.md', 'again.', 'in {{CWD}}.', `${MANIFEST}:25`, /`CWD` has no value/],
    ['an unknown flag', MANIFEST, 'strict: true }', 'strikt: true }', `${MANIFEST}:24`, /no flag `strikt`/],
    ["a flag's wrong value", MANIFEST, 'strict: true }', 'strict: maybe }', `${MANIFEST}:24`, /not a value/],
    ['an unknown template', MANIFEST, 'template: retry', 'template: retyr', `${MANIFEST}:25`, /no template `retyr`/],
  ])('%s', (_name, file, from, to, place, said) => {
    const { status, diagnostics } = project(REVIEW).edit(file, from, to).json('build');
    const errors = diagnostics.filter(({ code }) => code === 'case-invalid');
    expect([status, errors.map((each) => `${each.file}:${each.line}`)]).toEqual([1, [place]]);
    expect(errors[0].message).toMatch(said);
  });
});

test('values with a byte order mark and CRLF give the same snapshot', () => {
  const saved = project({ ...REVIEW, [VALUES]: `\ufeff${REVIEW[VALUES].replaceAll('\n', '\r\n')}` }).build();
  expect(snapshot(saved, 'small')).toBe(snapshot(project(REVIEW).build(), 'small'));
});

test('`explain` lists the branches and texts that no case reaches', () => {
  const unreached = (app) =>
    app.json('explain', 'review').explanation.unreached.map(({ file, line, tag }) => `${file}:${line} ${tag}`);
  expect(unreached(project(REVIEW))).toEqual(['sources/review.j2:3 {% if author.team %}']);
  expect(unreached(project(REVIEW).edit(MANIFEST, / +taught:.*\n/, ''))).toEqual([
    'sources/system.md:2 {% if strict %}',
    'sources/question.md:1 when few_shot',
    'sources/answer.md:1 when few_shot',
    'sources/review.j2:3 {% if author.team %}',
  ]);
  const whole = project({ ...REVIEW, [VALUES]: JSON.stringify({ ...SMALL, author: { name: 'Ada', team: 'QA' } }) });
  expect(whole.run('explain', 'review').stdout).toContain('The cases reach every branch.');
});
