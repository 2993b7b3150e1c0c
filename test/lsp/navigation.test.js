import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { editing, editorIn, FILES } from './helpers.js';

const [IDENTITY, GIT, SKILLS] = ['identity', 'git', 'skills'].map((name) => `sources/core/${name}.md`);
const [TONE, BASH] = ['sources/shared/tone.md', 'sources/tools/bash.md'];

test('definition and references know every kind of name', async () => {
  const { editor } = await editing();
  const ask = async (...question) => editor.places(await editor.ask(...question)).sort();
  const definitions = [
    [IDENTITY, 'PRO‸DUCT', [`${MANIFEST}:2 PRODUCT`, `${MANIFEST}:26 PRODUCT`]],
    [IDENTITY, 'TICKET‸', [`${MANIFEST}:4 TICKET`]],
    [IDENTITY, 'to‸ne', [`${TONE}:1`]],
    [IDENTITY, 'Yo‸u', []],
    [GIT, 'tool: ba‸sh', [`${MANIFEST}:10 bash`]],
    [SKILLS, 'has‸_git', [`${MANIFEST}:7 has_git`]],
    [SKILLS, 'gpt‸-5', [`${MANIFEST}:8 gpt-5`]],
    [SKILLS, '{{skill.pa‸th', [`${MANIFEST}:5 path`]],
    [SKILLS, '{{sk‸ill.name', [`${SKILLS}:6 skill`]],
    [SKILLS, 'end‸for', [`${SKILLS}:6 for`]],
    [MANIFEST, 'extends: ba‸se', [`${MANIFEST}:12 base`]],
    [MANIFEST, 'core/g‸it.md', [`${GIT}:1`]],
    [MANIFEST, 'g‸it?', [`${GIT}:1`]],
    ['README.md', 'PRO‸DUCT', []],
  ];
  for (const [name, marked, places] of definitions)
    expect(await ask('definition', name, marked), marked).toEqual(places);

  const references = [
    [
      TONE,
      'PRO‸DUCT',
      [`${MANIFEST}:2`, `${MANIFEST}:26`, `${IDENTITY}:1`, `${TONE}:1`, `${BASH}:1`].map((at) => `${at} PRODUCT`),
    ],
    [
      MANIFEST,
      'has‸_git',
      [`${MANIFEST}:16`, `${MANIFEST}:27`, `${MANIFEST}:7`, `${SKILLS}:1`].map((at) => `${at} has_git`),
    ],
    [GIT, '`ba‸sh`', [`${MANIFEST}:10`, `${MANIFEST}:19`, `${GIT}:2`, `${GIT}:4`].map((at) => `${at} bash`)],
    [SKILLS, 'el‸se', [`${SKILLS}:1 if`, `${SKILLS}:3 else`, `${SKILLS}:5 endif`]],
    [TONE, 'Spe‸ak', [`${IDENTITY}:3 ../shared/tone.md`]],
  ];
  for (const [name, marked, places] of references)
    expect(await ask('references', name, marked), marked).toEqual(places);
  const withoutDeclaration = { context: { includeDeclaration: false } };
  expect(await ask('references', MANIFEST, 'TIC‸KET', withoutDeclaration)).toEqual([`${IDENTITY}:1 TICKET`]);
});

test('definition in a generated file opens the source of that text, though the file was edited', async () => {
  const manifest = FILES[MANIFEST].replace('[module]', '{ claude-code: { model: opus } }\n    description: Codes.');
  const app = project({ ...FILES, [MANIFEST]: manifest.replace('maxTokens: 20', 'default: none') });
  const editor = await editorIn(app.build().folder);
  const ask = async (name, marked) => editor.places(await editor.ask('definition', name, marked));
  const [prompt, agent] = ['dist/coder/system_prompt.md', '.claude/agents/coder.md'];
  expect(await ask(prompt, 'Speak ‸as')).toEqual([`${TONE}:1 a`]);
  expect(await ask(prompt, 'are Fo‸rge')).toEqual([`${MANIFEST}:2 Forge`]);
  expect(await ask(agent, 'op‸us')).toEqual([`${MANIFEST}:23 opus`]);
  expect(await editor.request('promptc/projects', { uri: editor.uri('dist/reviewer/system_prompt.md') })).toEqual([
    { manifest: editor.uri(MANIFEST), agent: 'reviewer' },
  ]);
  editor.type(agent, 'You are', 'By hand.\r\nYou are');
  expect(await ask(agent, '‸Commit')).toEqual([`${GIT}:4 C`]);
  expect(await ask(agent, 'By ‸hand')).toEqual([]);
});

test('hover shows values by agent, tokens, users, budgets and what a key means', async () => {
  const { app, editor } = await editing();
  const hover = async (name, marked) => (await editor.ask('hover', name, marked))?.contents.value;
  expect(await hover(IDENTITY, 'PRO‸DUCT')).toBe('var **PRODUCT**\n\n- coder: Forge\n- reviewer: \\[Anvil\\](x)');
  expect(await hover(IDENTITY, 'TIC‸KET')).toContain('The open ticket.\n\nAt most 20 tokens.');
  expect(await hover(SKILLS, 'has‸_git')).toContain('- coder: true\n- reviewer: false');
  expect(await hover(MANIFEST, 'core/g‸it.md')).toMatch(/^\*\*core\/git\.md\*\*: \d tokens\n\nUsed by coder\.$/);
  expect(await hover(TONE, 'Spe‸ak')).toContain('Used by coder, reviewer.');
  expect(await hover(MANIFEST, 'ab‸stract')).toBe('Only inherited from, never built.');
  expect(await hover(SKILLS, 'bo‸ld')).toBeUndefined();
  expect(await hover('README.md', 'Th‸is')).toBeUndefined();

  const { budgets } = app.json('explain', 'coder').explanation;
  const { used } = budgets.find(({ category }) => category === 'total');
  expect(await hover(MANIFEST, 'cod‸er')).toContain(`- total: ${used} of 900, ${900 - used} left`);
});
