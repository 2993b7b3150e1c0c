import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { test } from 'vitest';
import { parseFragment } from '../../src/compiler/1-parse/fragment/parse.js';
import { lockText } from '../../src/snapshot/lock/lock.js';
import { readLock } from '../../src/snapshot/lock/read-lock.js';
import { generatedTemplates, TYPES } from '../support/expressions.js';
import { LOCK, MANIFEST, Project, REPOSITORY } from '../support/project.js';
import { compileInternally, filesFor } from '../support/prompts.js';
import { settings, textOf } from '../support/property.js';

// The parsers must never throw, and must keep their promises on any input. PROPERTY_RUNS makes this a long hunt.

const LONG_HUNT_MS = 3_600_000;
const repository = new Project(REPOSITORY);

function mutationsOf(original, pieces) {
  const mutation = fc.tuple(fc.noBias(fc.nat(original.length)), fc.nat(12), textOf(pieces, 2));
  const mutate = (text, [at, length, inserted]) => text.slice(0, at) + inserted + text.slice(at + length);
  return fc.array(mutation, { minLength: 1, maxLength: 3 }).map((mutations) => mutations.reduce(mutate, original));
}

function assertLocated({ problems }, files) {
  for (const { file, line, column, message } of problems.diagnostics()) {
    const lines = files[file]?.split('\n');
    ok(message && (!lines || column <= lines[line - 1].length + 1));
  }
}

test(
  'placeholders and includes',
  () => {
    const pieces = [
      '{{',
      '}}',
      '}',
      '<<',
      '>>',
      '>',
      '$<',
      '${',
      '${{',
      '\\',
      ' ',
      '\n',
      '`',
      '```',
      '*',
      'CWD',
      'CDW',
      'V',
      'x',
      'KIMI_',
      ':-',
      '{file:',
      '{file:1.md}',
      '0.md}',
      '../',
      '<!-- promptc:',
      '-->',
      '{%',
      '%}',
      '{#',
      '#}',
      '\n\n',
      '# ',
    ];
    const text = textOf(pieces, 14);
    fc.assert(
      fc.property(text, text, (first, second) => {
        const files = filesFor([first, second], { fragments: '0.md', trim: false }, { vars: { V: 'v' } });
        const compilation = compileInternally(files);
        assertLocated(compilation, files);
        // Logic and indented includes leave text out or repeat it, and have properties of their own.
        if (/\{%.*%\}|^[ \t>]+\{file:/ms.test(`${first}\n${second}`)) return;
        const { segments } = compilation.agents[0].prompt;
        // So do expressions, and a faulty one is left out.
        const isFaulty = compilation.problems
          .diagnostics()
          .some(({ code }) => /^(?:tag-invalid|flag-unknown)$/.test(code));
        if (isFaulty || segments.some(({ kind }) => kind === 'generated')) return;
        let copied = 0;
        for (const { kind, text: emitted, origin } of segments) {
          if (kind !== 'var') deepStrictEqual(emitted, origin.source.text.slice(origin.start, origin.end));
          if (origin.source.path !== 'sources/0.md') continue;
          // Only frontmatter, notes, comments, includes and an escape's backslash may be left out.
          ok(
            origin.start >= copied &&
              /^(?:---\n.*\n---\n)?(?:\\|\s*\{file:[^}]*\}\s*|\s*<!-- promptc:[\s\S]*?-->\s*|\s*\{#[\s\S]*?#\}\s*)*$/.test(
                first.slice(copied, origin.start),
              ),
          );
          copied = origin.end;
        }
      }),
      settings(3000),
    );
  },
  LONG_HUNT_MS,
);

test(
  'templates',
  () => {
    const words = String.raw`a b loop 0 1.5 1e9 'x' "%}" " \ ( ) [ ] { } , : . | ~ + - * ** // % == < = é 😀 #
      not and or in is if else none true trim map sort items range index defined attribute`.split(/\s+/);
    const expression = textOf([...words, ...words.map((word) => `${word} `), '\n'], 9);
    const openers = ['if', 'elif', 'for a in', 'for a, b in', 'for', 'set a =', 'set', 'include', 'print', ''];
    const whole = ['else', 'endif', 'endfor', 'endset', 'raw', 'endraw'].map((word) => `{% ${word} %}`);
    const piece = fc.oneof(
      fc.tuple(fc.constantFrom(...openers), expression).map(([opener, rest]) => `{% ${opener} ${rest} %}`),
      expression.map((inside) => `{{ ${inside} }}`),
      fc.constantFrom(...whole, '{{', '}}', '{%-', '+%}', '{#', '#}', '\n', ' ', '```'),
    );
    const pieces = fc.array(piece, { maxLength: 5 }).map((all) => all.join(''));
    const sound = fc.sample(generatedTemplates(false), { seed: 1, numRuns: 50, unbiased: true });
    const mutated = fc.oneof(...sound.map(({ main }) => mutationsOf(main, words)));
    let count = 0;
    fc.assert(
      fc.property(fc.oneof({ arbitrary: pieces, weight: 4 }, mutated), fc.boolean(), (typed, isJinja) => {
        const jinja = isJinja ? { trimBlocks: true, lstripBlocks: true } : undefined;
        for (const { at, message } of parseFragment({ path: 'a', text: typed }, undefined, { jinja }).problems)
          ok(message && at.start <= at.end && at.end <= typed.length);
        // A whole build takes ten times as long as a parse.
        if (count++ % 10) return;
        const name = isJinja ? 'a.j2' : 'a.md';
        const placeholders = { ...TYPES, a: { type: 'any' }, b: { type: ['number'] } };
        const manifest = { placeholders, agents: { a: { fragments: name, targets: ['module'] } } };
        const files = { [MANIFEST]: JSON.stringify(manifest), [`sources/${name}`]: typed };
        assertLocated(compileInternally(files), files);
      }),
      settings(10_000),
    );
  },
  LONG_HUNT_MS,
);

test(
  'frontmatter',
  () => {
    const pieces = [
      '\n',
      '\n',
      '---',
      '\n---\n',
      ' ',
      '  ',
      '\t',
      ': ',
      ':',
      '- ',
      'section',
      'when',
      'literal',
      'globs',
      'Name',
      'x',
      '*',
      '&a ',
      '*a',
      '!',
      '"',
      "'",
      '[',
      ']',
      '{',
      '}',
      '{{X}}',
      ',',
      '#',
      '|',
      '<<',
      '? ',
      '...',
      'null',
      'true',
      '!!binary ',
      '!!set ',
      '!!omap ',
      '%',
    ];
    fc.assert(
      fc.property(fc.constantFrom('', 'section: ', 'name: x\n', 'when:'), textOf(pieces, 14), (head, middle) => {
        const text = `---\n${head}${middle}\n---\nbody`;
        const { bodyStart, problems } = parseFragment({ path: 'a.md', text });
        ok(bodyStart === 0 || /\n(---|\.\.\.)[ \t]*\n$/.test(text.slice(0, bodyStart)));
        ok(problems.every(({ at }) => at.start >= 0 && at.start <= at.end && at.end <= text.length));
      }),
      settings(3000),
    );
  },
  LONG_HUNT_MS,
);

test(
  'the lock',
  () => {
    const { agents } = readLock(repository.read(LOCK)).lock;
    const original = lockText({
      agents: new Map([['compact', agents.get('compact')]]),
      imported: [{ path: 'a', hash: 'b' }],
    });
    const pieces = [
      '',
      '"',
      '{',
      '}',
      '[',
      ']',
      ',',
      ':',
      'null',
      '1',
      '-1',
      '1e999',
      '"__proto__"',
      'true',
      '\n<<<<<<< a\n',
      '\n=======\n',
      '\n>>>>>>> b\n',
      '\n||||||| c\n',
    ];
    fc.assert(
      fc.property(mutationsOf(original, pieces), (text) => {
        const { state, lock } = readLock(text);
        deepStrictEqual(lockText(readLock(lockText(lock)).lock), lockText(lock));
        ok(lock.agents.size === 0 || state === 'valid' || state === 'conflicted');
      }),
      settings(3000),
    );
  },
  LONG_HUNT_MS,
);

test(
  'the manifest',
  () => {
    const sources = Object.entries(repository.inside('sources').contents()).map(([path, text]) => [
      `sources/${path}`,
      text,
    ]);
    const pieces = [
      '',
      ' ',
      '\n',
      'null',
      '[]',
      '{}',
      '*',
      '../',
      '0',
      '-1',
      'x',
      ': ',
      ',',
      '""',
      'base',
      'coder',
      'constructor',
      '{ tool: bash }',
      '/',
      '\\',
      '\0',
    ];
    fc.assert(
      fc.property(mutationsOf(repository.read(MANIFEST), pieces), (manifest) => {
        const files = { ...Object.fromEntries(sources), [MANIFEST]: manifest };
        assertLocated(compileInternally(files), files);
      }),
      settings(300),
    );
  },
  LONG_HUNT_MS,
);
