// What each runtime would load is worked out apart from the targets, so it can judge their translations.
import { context } from 'promptc';
import { describe, expect, it } from 'vitest';
import { mirroring } from './support.js';

const RULES = {
  cursor: {
    runtime: 'cursor',
    folder: '.cursor/rules',
    suffix: '.mdc',
    always: 'alwaysApply: true',
    scoped: (glob) => `globs: ${glob}`,
  },
  'claude-rule': {
    runtime: 'claude-code',
    folder: '.claude/rules',
    suffix: '.md',
    always: 'paths: []',
    scoped: (glob) => `paths: ["${glob}"]`,
  },
  'copilot-instructions': {
    runtime: 'copilot',
    folder: '.github/instructions',
    suffix: '.instructions.md',
    always: 'applyTo: "**"',
    scoped: (glob) => `applyTo: "${glob}"`,
  },
};
const GLOBS = ['src/**', 'src/*.ts', '**/*.ts', 'src/**/*.{ts,js}', '*.ts'];
const FILES = ['a.ts', 'a.md', 'src/a.ts', 'src/deep/a.js', 'web/src/a.ts'];

const names = Object.keys(RULES);
describe.each(names.flatMap((from) => names.filter((to) => to !== from).map((to) => [from, to])))(
  'a rule of %s',
  (from, to) => {
    it(`loads for the same files in ${to}`, async () => {
      const { folder, suffix, always, scoped } = RULES[from];
      // Cursor's documents alone say that `*.ts` stops at the root, so promptc narrows no rule for it.
      const settings = [always, ...GLOBS.filter((glob) => from !== 'cursor' || glob !== '*.ts').map(scoped)];
      const made = mirroring(`{ from: ${folder}/*, targets: ${to} }`, {
        ...Object.fromEntries(
          settings.map((line, index) => [`${folder}/r${index}${suffix}`, `---\n${line}\n---\nRule ${index}.\n`]),
        ),
        ...Object.fromEntries(FILES.map((path) => [path, ''])),
      }).build();

      const loadedBy = async ({ runtime, folder: own }, file) => {
        const { runtimes } = await context({ cwd: made.folder, files: [file], runtimes: [runtime] });
        const rules = runtimes[0].files.filter(({ path }) => path.startsWith(own));
        return rules.map(({ path, when }) => `${/r\d/.exec(path)} ${when}`).sort();
      };
      expect(await loadedBy(RULES[to], 'a.md')).toEqual(['r0 start']);
      expect(await loadedBy(RULES[to], 'src/a.ts')).toContain('r1 touch');
      for (const file of FILES)
        expect(await loadedBy(RULES[to], file), file).toEqual(await loadedBy(RULES[from], file));
    });
  },
);
