import fc from 'fast-check';
import { build, pull } from 'promptc';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';

/** Each text target, its options, and the file that holds its prompt. */
const TARGETS = [
  ['agents-md', '{}', 'AGENTS.md'],
  ['agents-md', '{ managed: true, path: CLAUDE.md }', 'CLAUDE.md'],
  ['agents-md', '{}', 'dist/main/system_prompt.md'],
  ['claude-code', '{ model: haiku, tools: [Read, Grep] }', '.claude/agents/main.md'],
  ['claude-command', '{}', '.claude/commands/main.md'],
  ['claude-rule', '{}', '.claude/rules/main.md'],
  ['codex-agent', '{ model: small }', '.codex/agents/main.toml'],
  ['copilot-agent', '{}', '.github/agents/main.agent.md'],
  ['copilot-instructions', '{}', '.github/instructions/main.instructions.md'],
  ['cursor', '{ globs: ["*.ts"] }', '.cursor/rules/main.mdc'],
  ['gemini-agent', '{}', '.gemini/agents/main.md'],
  ['kimi-cli', '{}', '.kimi/agents/main.md'],
  ['kimi-code', '{}', '.kimi-code/agents/main.md'],
  ['markdown', '{ frontmatter: { owner: us } }', 'main.md'],
  ['opencode', '{ permission: { edit: ask } }', '.opencode/agents/main.md'],
  ['skill', '{}', '.agents/skills/main/SKILL.md'],
];

// Words that start with `plain` are those which anyone may edit.
const SOURCES = {
  'sources/a.md':
    '---\ncategory: core\n---\n# Title plainA\n\n<!-- promptc: why -->\nUse {{LANG}} in {{WHERE}} plainB, not \\{{LANG}} plainC.\n',
  'sources/b.md': 'Steps plainD:\r\n\r\n1. Check plainE\r\n   {file:list.md}\r\n2. Run `a\\b` and `{#x}` plainF\r\n',
  'sources/list.md': '- first plainG\n- second plainH\n',
  'sources/c.md':
    '# Rules plainI\n{% if git %}\nCommit plainJ.\n{% else %}\nNo git.\n{% endif %}\n\n{% for one in MANY %}\n- {{one}} here\n{% endfor %}\n\nLast plainK.\n',
};

function projectFor([target, options], lock) {
  const manifest = `lock: ${lock}
vars: { LANG: Go, MANY: [x, y] }
flags: { git: true }
placeholders: { WHERE: { default: here } }
agents:
  main:
    description: Helps plainL
    fragments: [a.md, b.md, { path: c.md, headingOffset: 1 }]
    targets:
      ${target}: ${options}
`;
  return project({ [MANIFEST]: manifest, ...SOURCES });
}

const PIECES = [
  ...[
    'word',
    ' ',
    '\n',
    '\n\n',
    '## ',
    '- ',
    '   ',
    '`',
    '```\n',
    '\\',
    '"',
    '"""',
    ': ',
    '---\n',
    'é',
    '😀',
    'key: value\n',
  ],
  ...[
    '{{LANG}}',
    '{{OTHER}}',
    '${HOME}',
    '<<X>>',
    '{file:list.md}',
    '{% if git %}',
    '{%',
    '<!-- promptc: n -->',
    '${"${"}',
  ],
];

const anyEdit = fc
  .tuple(
    fc.nat(9999),
    fc.constantFrom(0, 0, 1, 3, 12, 60),
    fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }),
    fc.boolean(),
  )
  .map(([place, length, pieces, isWholeLines]) => ({
    kind: 'any',
    place,
    length,
    text: pieces.join(''),
    isWholeLines,
  }));

const plainEdit = fc.record({ kind: fc.constantFrom('reword', 'extend', 'line', 'section'), place: fc.nat(9999) });

function withEdit(file, { kind, place, length, text, isWholeLines }) {
  if (kind === 'any') {
    const units = isWholeLines ? file.split(/(?<=\n)/) : [...file];
    const added = isWholeLines && text ? `${text}\n` : text;
    return units.toSpliced(place % (units.length + 1), isWholeLines ? length % 5 : length, added).join('');
  }
  if (kind === 'section') return file.replace(/^Last .*\n/m, '$&\n## Added\n\nBy an agent.\n');
  const pattern = kind === 'line' ? /^ *(?:- first|Commit|Use|Last).*\n/gm : /plain[A-Z]/g;
  const found = [...file.matchAll(pattern)];
  const { 0: old, index } = found[place % found.length];
  const typed = { reword: 'other words', extend: `${old} and more`, line: `${old}${/^ */.exec(old)[0]}A new line.\n` };
  return file.slice(0, index) + typed[kind] + file.slice(index + old.length);
}

/** Makes the edits where the project was built or in a fresh clone, and returns whether `pull` took them. */
async function trial(origin, file, edits, isCloned) {
  const app = isCloned ? project() : origin;
  if (isCloned) app.git('clone', origin.folder, '.');
  const clean = app.contents();
  const edited = edits.reduce(withEdit, app.read(file));
  const before = app.write({ [file]: edited }).contents();
  const config = app.folder;
  const { ok, diagnostics } = await pull({ config });
  if (ok) {
    expect((await build({ config })).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(app.read(file)).toBe(edited);
  } else {
    expect(app.contents()).toEqual(before);
    expect(diagnostics.map(({ code }) => code)).not.toContain('io-error');
  }
  if (!isCloned) expect((await build({ config: app.write(clean).folder })).ok).toBe(true);
  return ok || diagnostics;
}

test.each(TARGETS.map((target, index) => [target[2], target, index % 2 ? 'full' : 'paths']))(
  'an edit of %s is given back exactly, or refused with nothing written',
  async (file, target, lock) => {
    const origin = projectFor(target, lock).build().commit();
    const editsOf = (edit) => fc.array(edit, { minLength: 1, maxLength: 3 });
    const isCloned = fc.constantFrom(false, false, true);
    await fc.assert(
      fc.asyncProperty(editsOf(plainEdit), isCloned, async (edits, cloned) => {
        expect(await trial(origin, file, edits, cloned)).toBe(true);
      }),
      { ...settings(6), endOnFailure: true },
    );
    await fc.assert(
      fc.asyncProperty(editsOf(anyEdit), isCloned, async (edits, cloned) => {
        await trial(origin, file, edits, cloned);
      }),
      { ...settings(12), endOnFailure: true },
    );
  },
);
