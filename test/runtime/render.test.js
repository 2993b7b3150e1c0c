import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { render } from '../../src/runtime/index.js';
import { booleanFlag, compiled, gap, isOn, section } from './compiled.js';

const agent = compiled({
  placeholders: {
    CWD: { aliases: ['KIMI_WORK_DIR'] },
    GIT_STATUS: { aliases: [] },
    TICKET: { aliases: [], default: 'none' },
  },
  flags: { has_git: booleanFlag(false), model: { default: 'claude', values: ['claude', 'gpt-5'] } },
  sections: [
    section(['You write code.']),
    section(['Be brief.'], { flag: 'model', in: ['gpt-5'] }),
    section(['Git: ', gap('GIT_STATUS')], isOn('has_git')),
    section(['In ', gap('CWD'), ' on ', gap('TICKET')]),
  ],
});

describe('a flag that would not be read', () => {
  const values = { CWD: '/app', GIT_STATUS: 'clean' };

  it.each(['hasGit', 'HAS_GIT', 'has-git'])('is refused as %s, among the flags or the values', (name) => {
    const message = `has no flag ${name}. Did you mean has_git?`;
    expect(() => render(agent, { values, flags: { [name]: true } })).toThrow(message);
    expect(() => render(agent, { values: { ...values, [name]: true } })).toThrow(message);
  });

  it('is refused in a Map or a list of pairs', () => {
    expect(() => render(agent, { values, flags: new Map([['has_git', true]]) })).toThrow('must be a plain object');
    expect(() => render(agent, { values, flags: [['has_git', true]] })).toThrow('must be a plain object');
    expect(() => render(agent, { values: new Map(Object.entries(values)) })).toThrow('must be a plain object');
  });

  it('counts among the values, unless the flags say otherwise', () => {
    const given = { ...values, has_git: true };
    expect(render(agent, { values: given }).text).toContain('Git: clean');
    expect(() => render(agent, { values: given, flags: { has_git: false } })).toThrow('another in values');
    expect(() => render(agent, { values: { ...values, has_git: 'true' } })).toThrow('cannot be "true"');
  });

  it("is passed over if it is another agent's", () => {
    expect(render(agent, { values, flags: { has_hooks: true } }).text).toBe(render(agent, { values }).text);
  });
});

describe('values', () => {
  it('fills the sections that the default flags choose', () => {
    expect(render(agent, { values: { CWD: '/app' } }).text).toBe('You write code.\n\nIn /app on none\n');
  });

  it.each(['a<b & "c" $& $\' {{TICKET}}', '  padded\n\n', ''])('inserts %j verbatim', (value) => {
    const { text } = render(agent, { values: { CWD: value, TICKET: value } });
    expect(text).toBe(`You write code.\n\nIn ${value} on ${value}\n`);
  });

  it('takes an alias, and prefers the key to it', () => {
    expect(render(agent, { values: { CWD: undefined, KIMI_WORK_DIR: '/alias' } }).text).toContain('/alias');
    expect(render(agent, { values: { KIMI_WORK_DIR: '/alias', CWD: '/key' } }).text).toContain('/key');
  });

  it('names every missing value at once', () => {
    expect(() => render(agent, { flags: { has_git: true } })).toThrow(
      'Agent "coder" needs a value for GIT_STATUS, CWD (or KIMI_WORK_DIR).',
    );
  });

  it('refuses a value that is not a string', () => {
    expect(() => render(agent, { values: { CWD: Promise.resolve('/app') } })).toThrow(/CWD must be a string/);
  });

  it('ignores names that the agent does not use', () => {
    const whole = render(agent, { values: { CWD: '/app', OTHER: 3 }, flags: { has_hooks: 'perhaps' } });
    expect(whole).toEqual(render(agent, { values: { CWD: '/app' } }));
  });

  it.each(['constructor', 'toString', '__proto__'])('treats %s as an ordinary name', (name) => {
    const odd = compiled({
      placeholders: { [name]: { aliases: [] } },
      flags: { [name]: booleanFlag(true) },
      sections: [section([gap(name)], isOn(name))],
    });
    expect(() => render(odd, { values: {}, flags: {} })).toThrow(`needs a value for ${name}`);
    expect(render(odd, { values: { [name]: 'x' } }).text).toBe('x\n');
    expect(render(odd, { flags: { [name]: false } }).text).toBe('');
  });
});

describe('flags', () => {
  it('chooses sections, and ends the fixed prefix at the first active placeholder', () => {
    const values = { CWD: '/app', GIT_STATUS: 'clean' };
    expect(render(agent, { values }).fixedPrefix).toBe('You write code.\n\nIn ');
    expect(render(agent, { values, flags: { has_git: true, model: 'gpt-5' } })).toMatchObject({
      text: 'You write code.\n\nBe brief.\n\nGit: clean\n\nIn /app on none\n',
      fixedPrefix: 'You write code.\n\nBe brief.\n\nGit: ',
    });
  });

  it('refuses a value outside the list', () => {
    expect(() => render(agent, { flags: { model: 'gpt-4' } })).toThrow(/model .*"gpt-4".*"claude", "gpt-5"/);
    expect(() => render(agent, { flags: { has_git: 'true' } })).toThrow(/has_git .*"true".*true, false/);
  });

  it('chooses and fills tools and reminders too', () => {
    const withExtras = compiled({
      ...agent,
      sections: [],
      tools: [
        { name: 'git', when: isOn('has_git'), description: ['Runs in ', gap('CWD')], schema: { type: 'object' } },
      ],
      reminders: [
        { name: 'commit', when: isOn('has_git'), trigger: { everyTurns: 2 }, text: [gap('GIT_STATUS')] },
        { name: 'no-git', when: { not: isOn('has_git') }, text: ['Keep copies.'] },
      ],
    });
    expect(render(withExtras)).toMatchObject({ tools: [], reminders: [{ name: 'no-git', text: 'Keep copies.' }] });
    expect(() => render(withExtras, { flags: { has_git: true } })).toThrow(/CWD.*GIT_STATUS/);
    expect(render(withExtras, { flags: { has_git: true }, values: { CWD: '/app', GIT_STATUS: 'M a' } })).toMatchObject({
      tools: [{ name: 'git', description: 'Runs in /app', schema: { type: 'object' } }],
      reminders: [{ name: 'commit', text: 'M a', trigger: { everyTurns: 2 } }],
    });
  });
});

describe('the format', () => {
  it('joins sections exactly, with no trimming', () => {
    const sections = [section([' a\n']), section([]), section(['\nb '])];
    expect(render(compiled({ sections, separator: '|', ending: '' })).text).toBe(' a\n||\nb ');
  });

  it('refuses a newer version, whatever its shape', () => {
    expect(() => render({ version: 4 })).toThrow(/format version 4.*up to version 3.*Upgrade promptc/);
  });

  it.each([undefined, JSON.stringify(agent), { default: agent }, { version: 1 }])('refuses non-prompt %#', (input) => {
    expect(() => render(input)).toThrow(/Expected a compiled prompt/);
  });
});

describe('maxTokens', () => {
  const countCharacters = (text) => text.length;
  const limited = (maxTokens, rest) =>
    compiled({
      placeholders: { LOG: { aliases: [], maxTokens, ...rest } },
      sections: [section([gap('LOG')])],
      ending: '',
    });
  const cut = (LOG, maxTokens, count) => render(limited(maxTokens), { values: { LOG }, countTokens: count });

  it('leaves a value that just fits', () => {
    expect(cut('12345', 5, countCharacters)).toMatchObject({ text: '12345', truncated: [] });
  });

  it('keeps the whole lines that fit beside the marker, and reports the cut', () => {
    expect(cut('one\ntwo\nthree\nfour\nfive\nsix', 22, countCharacters)).toMatchObject({
      text: 'one\ntwo\n[truncated]',
      truncated: [{ placeholder: 'LOG', tokens: 27, maxTokens: 22 }],
    });
  });

  it('cuts inside a first line that is too long, but not inside a character', () => {
    expect(cut('🦀'.repeat(50), 16, countCharacters).text).toBe('🦀🦀[truncated]');
  });

  it.each([
    ['a label', `Result:\n${'x'.repeat(99)}`, `Result:\n${'x'.repeat(21)}[truncated]`],
    ['a blank line', `\n${'x'.repeat(99)}\nend`, `\n${'x'.repeat(28)}[truncated]`],
    ['short CRLF lines', `a\r\nb\r\n${'x'.repeat(99)}`, `a\r\nb\r\n${'x'.repeat(23)}[truncated]`],
  ])('cuts inside a long line that follows %s', (_, value, text) => {
    expect(cut(value, 40, countCharacters).text).toBe(text);
  });

  it('keeps to whole lines when they fill half of the room', () => {
    expect(cut(`fourteen chars\n${'x'.repeat(99)}`, 40, countCharacters).text).toBe('fourteen chars\n[truncated]');
  });

  it.each([
    ['cannot be async', async (text) => text.length],
    ['returned a value of type object', (text) => [...text]],
    ['returned a value of type undefined', () => {}],
    ['returned NaN', () => Number.NaN],
  ])('refuses a counter with "%s"', (message, counter) => {
    expect(() => cut('abc', 40, counter)).toThrow(message);
  });

  it('shortens the marker when there is no room for it', () => {
    expect(cut('abcdef', 3, countCharacters).text).toBe('…');
  });

  it('never cuts the default, which the author wrote', () => {
    expect(render(limited(1, { default: 'unavailable' }))).toMatchObject({ text: 'unavailable', truncated: [] });
  });

  it('stays within the limit for any value', () => {
    const lines = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 30 });
    fc.assert(
      fc.property(lines, fc.integer({ min: 1, max: 80 }), (value, maxTokens) => {
        const { text } = cut(value.join('\n'), maxTokens, countTokens);
        expect(countTokens(text)).toBeLessThanOrEqual(maxTokens);
        expect(text.isWellFormed()).toBe(true);
      }),
    );
  });

  it.each([
    ['prose', 'Read the file before you change it, and run the tests afterwards.'],
    ['git status', ' M src/compiler/fold/join-fragments.ts'],
    ['hashes', 'fa70b241831481ce3628a00521ba3304292eeec871cee488ea90fc6f568b3858'],
    ['numbers', '3 14 159 2653 58979 32.38'],
    ['Chinese', '请在修改文件之前先阅读它。'],
    ['emoji', '🎉🧪🦀✅'],
  ])('holds for %s by a real count when it only estimates', (_kind, line) => {
    const tokens = countTokens(cut(`${line}\n`.repeat(500), 500).text);
    expect(tokens).toBeLessThanOrEqual(500);
    expect(tokens).toBeGreaterThan(200);
  });
});
