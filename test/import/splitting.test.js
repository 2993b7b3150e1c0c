import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { imported, manifestOf } from './helpers.js';

describe('one big prompt', () => {
  test('is split at its headings into named fragments', () => {
    const text =
      '# Bot\n\nHello.\n\n## 1. Safety rules\n\nCare.\n\n### More\n\n```\n## no\n```\n\n## Tone\n\nIn {{CWD}}.\n';
    const made = project({ 'My Bot.md': text });
    expect(imported(made, 'My Bot.md').codes).toEqual([]);
    expect(manifestOf(made).agents).toEqual({
      'my-bot': {
        fragments: ['my-bot/intro.md', 'my-bot/safety-rules.md', 'my-bot/tone.md'],
        sections: ['intro', 'safety-rules', 'tone'],
      },
    });
    expect(made.read('sources/my-bot/tone.md')).toBe('## Tone\n\nIn {{CWD}}.\n');
    expect(made.prompt('my-bot')).toBe(text);
  });

  test.each([
    ['runs of blank lines', '# A\n\na\n\n\n\n# B\n\nb\n\n# C\n'],
    ['no blank line, and one with spaces', '# A\na\n# B\nb\n  \n# C\nc  \n'],
    ['a repeated section', '# A\n\nx\n\n# B\n\n# A\n\nx\n'],
    ['headings that make no file name', '# ???\n\n# 1\n\n# 規則\n\n# NUL\n\n# a/../b\n'],
    ['dividers', 'one\n\n====\n\n<rules>\ntwo\n\n====\n\nthree\n'],
    ['a rule at the start', '---\n\nSome prose.\n\n---\n\n# A\n'],
    [
      "promptc's own syntax",
      '\\{{CWD}} {{CWD}} {file:x.md} \\{file:y.md} <<CWD> <!-- promptc: {{OS}} --> <!-- promptc:\n',
    ],
  ])('comes back byte for byte with %s', (_name, text) => {
    const made = project({ 'p.md': text });
    imported(made, 'p.md');
    expect(made.prompt('p')).toBe(text);
  });

  test('is cut between XML elements, and never inside one', () => {
    const text =
      'Hi.\n\n<rules>\n# One\n\n# Two\n</rules>\n\n<examples>\n<example>\n# Summary\n</example>\n</examples>\n';
    const made = project({ 'p.md': text });
    imported(made, 'p.md');
    expect([manifestOf(made).agents.p.sections, made.prompt('p')]).toEqual([['intro', 'rules', 'examples'], text]);
  });

  test('names a section that has no heading by its label or its first telling words', () => {
    const made = project({
      'p.md': ['Hi.', '1. **Tone:** be calm.', 'Your task is to find bugs early.'].join('\n\n====\n\n'),
    });
    imported(made, 'p.md');
    expect(manifestOf(made).agents.p.sections).toEqual(['intro', 'tone', 'find-bugs-early']);
  });

  test('has its unknown placeholders declared, and the rest marked literal', () => {
    const made = project({ 'p.md': 'Fix {{TICKET}} in ${HOME}, as `<<EOF>>`.\r\n' });
    expect(imported(made, 'p.md')).toMatchObject({ placeholders: ['TICKET'], codes: [] });
    expect(made.read('sources/p/intro.md')).toBe(
      '---\nliteral: [HOME, EOF]\n---\nFix {{TICKET}} in ${HOME}, as `<<EOF>>`.\n',
    );
  });

  test.each([
    ['a heading', '# A\n\n- Run:\n  ```sh\n  ls\n\n# B\n\nb\n\n# C\n', ['a', 'c']],
    ['two headings in a row', '# A\n- ```\n  a\n# B\n1. ~~~\n   b\n# C\nc\n# D\n', ['a', 'd']],
    ['a heading after a quote', '# A\n\n> ```\n> a\n\n# B\n\n# C\n', ['a', 'c']],
    ['a divider', '- ```\n  a\n\n====\n\nTone: b\n\n====\n\nRules: c\n', ['intro', 'rules']],
    ['an XML element', '- ```\n  a\n<tone>\nb\n</tone>\n<rules>\nc\n</rules>\n', ['intro', 'rules']],
  ])('is not cut at %s that ends an open fence', (_name, text, sections) => {
    const made = project({ 'p.md': text });
    expect(imported(made, 'p.md').codes).toEqual([]);
    expect([manifestOf(made).agents.p.sections, made.prompt('p')]).toEqual([sections, text]);
  });
});
