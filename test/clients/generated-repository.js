// Makes repositories full of agent files. Text in «marks» is instructions, and `entry-N` names a skill or an agent.
import { posix } from 'node:path';
import fc from 'fast-check';

const FOLDERS = ['', 'apps', 'apps/Web', 'apps/Web/src', 'apps/Web/src/ui', 'other'];
const TOUCHED = 'apps/Web/src/ui/page.ts';
const NAMES = [
  ...['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'AGENTS.override.md', 'CLAUDE.local.md', 'CONTEXT.md', 'TEAM.md'],
  ...['.claude/CLAUDE.md', '.claude/AGENTS.md', '.github/copilot-instructions.md', '.kimi-code/AGENTS.md'],
  ...['.claude/rules/always.md', '.github/instructions/always.instructions.md', '.claude/rules/not-a-rule.mdc'],
];
const GLOBS = [
  '*.ts',
  '**/*.py',
  'src/**',
  'apps/**/*.{ts,js}',
  'ui',
  'ui/*.ts',
  './apps/**',
  '*.py, **/ui/**',
  'apps/*',
];
const SKILL_HOMES = ['.claude', '.agents', '.codex', '.gemini', '.github', '.opencode', '.kimi-code'];
const AGENT_FOLDERS = ['.claude/agents', '.github/agents', '.opencode/agents', '.kimi-code/agents'];
const IMPORT_FORMS = [
  '@PATH',
  'Read @PATH.',
  '(@PATH)',
  '**@PATH**',
  '`@PATH`',
  '```\n@PATH\n```',
  '- @PATH',
  '<!-- @PATH -->',
];

const usual = (name, more = '') => `---\nname: ${name}\ndescription: Does ${name}\n${more}---\nSteps.\n`;
const SKILL_FORMS = [
  (name) => [`${name}/SKILL.md`, usual(name)],
  (name) => [`${name}/SKILL.md`, usual(name).replaceAll('\n', '\r\n')],
  (name) => [`${name}/SKILL.md`, `\ufeff${usual(name)}`],
  (name) => [`${name}/skill.md`, usual(name)],
  (name) => [`${name}.md`, usual(name)],
  (name) => [`group/${name}/SKILL.md`, usual(name)],
  (name) => [`${name}/SKILL.md`, 'Steps.\n'],
  (name) => [`${name}/SKILL.md`, `---\nname: ${name}\n---\nSteps.\n`],
  (name) => [`${name}/SKILL.md`, `---\ndescription: Does ${name}\n---\nSteps.\n`],
  (name) => [`${name}/SKILL.md`, usual(name).replace('Does', 'Steps: do')],
  (name) => [`${name}/SKILL.md`, usual(name, 'argument-hint: [words]\n')],
  (name) => [`${name}/SKILL.md`, usual(name, 'disable-model-invocation: true\n')],
];

/** Every line has a mark, so that the place of a cut shows. */
const longText = (path) =>
  Array.from({ length: 60 }, (_, line) => `«${path} ${line}» ${'é word '.repeat(42)}\n`).join('');

/** Returns `{ files, links, start, touched }`. The same seed gives the same repository. */
export function generatedRepository(seed) {
  const draws = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 4000 });
  const pick = (list) => list[draws.pop() % list.length];
  const chance = (percent) => draws.pop() % 100 < percent;
  const [files, links] = [{ [TOUCHED]: 'export {};\n' }, {}];
  let count = 0;

  function withImport(path, depth) {
    const imported = posix.join(pick([posix.dirname(path), 'docs']), `part-${++count}.md`);
    const way = posix.relative(posix.dirname(path), imported).replace(/^(?=\w)/, pick(['', './']));
    files[imported] = depth > 1 ? withImport(imported, depth - 1) : `«${imported}»\n`;
    const form = depth > 1 ? '@PATH' : pick(IMPORT_FORMS);
    return `«${path}»\n\n${form.replace('PATH', way)}\n\n«end of ${path}»\n`;
  }

  function textFor(path, name) {
    if (name === 'AGENTS.md' && chance(50)) return longText(path);
    if (name === 'CLAUDE.md' && chance(25)) return `«${path}»\n\n@AGENTS.md\n`;
    if (name === 'AGENTS.override.md' && chance(30)) return '';
    if (!name.includes('/rules/') && chance(40)) return withImport(path, pick([1, 1, 1, 2, 7]));
    return `«${path}»\n${chance(30) ? `\n<!-- «comment in ${path}» -->\n` : ''}`;
  }

  // Every third repository has no file of Claude Code's own, so that the others stand in for it.
  const names = seed % 3 ? NAMES : NAMES.filter((name) => !name.includes('CLAUDE'));
  for (const folder of FOLDERS) {
    const at = (name) => posix.join(folder, name);
    for (const name of names.filter((_name, index) => chance(index < 2 ? 70 : 30))) {
      if (/^(?:CLAUDE|GEMINI)\.md$/.test(name) && chance(25)) links[at(name)] = 'AGENTS.md';
      else files[at(name)] = textFor(at(name), name);
    }
    for (const [path, key] of [
      ['.claude/rules/scoped-1.md', 'paths'],
      ['.claude/rules/scoped-2.md', 'paths'],
      ['.github/instructions/scoped.instructions.md', 'applyTo'],
    ])
      if (chance(70)) files[at(path)] = `---\n${key}: "${pick(GLOBS)}"\n---\n«${at(path)}»\n`;
    for (const home of SKILL_HOMES.flatMap((each) => [each, each]).filter(() => chance(50))) {
      const [path, text] = pick([SKILL_FORMS[0], pick(SKILL_FORMS), pick(SKILL_FORMS)])(`entry-${++count}`);
      const linked = path.endsWith(`${count}/SKILL.md`) && chance(20) ? pick([path, posix.dirname(path)]) : undefined;
      const shelf = at(`${home}/skills`);
      files[`${linked ? 'library' : shelf}/${path}`] = text;
      if (linked)
        links[`${shelf}/${linked}`] = posix.relative(posix.dirname(`${shelf}/${linked}`), `library/${linked}`);
    }
  }
  const start = pick(['', '', 'apps', 'apps/Web']);
  for (const folder of AGENT_FOLDERS) files[`${folder}/entry-${++count}.md`] = usual(`entry-${count}`);
  const settings = {
    '.codex/config.toml': 'project_doc_max_bytes = 25000\nproject_doc_fallback_filenames = ["TEAM.md"]\n',
    'opencode.json': '{ "instructions": ["TEAM.md", ".claude/rules/always.*d"] }',
    [posix.join(start, '.gemini/settings.json')]: '{ "context": { "fileName": ["AGENTS.md"] } }',
    [posix.join(start, '.claude/settings.json')]: '{ "claudeMdExcludes": ["**/src/CLAUDE.md", "**/scoped-2.md"] }',
  };
  for (const [path, text] of Object.entries(settings)) if (chance(50)) files[path] = text;
  return { files, links, start, touched: TOUCHED };
}
