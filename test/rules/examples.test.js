import { compile } from 'promptc';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/rules/index.js';

function filesOf({ text, files, agent = '', project = '' }) {
  const keys = /^fragments:/m.test(agent) ? agent : `fragments: [a.md]\n${agent}`;
  return {
    'prompts.config.yaml': `${project}\nagents:\n  a:\n${keys.trimEnd().replace(/^/gm, '    ')}\n`,
    ...(text !== undefined && { 'sources/a.md': text }),
    ...files,
  };
}

describe.each(RULES)('$code', (rule) => {
  const codesOf = async (example) => (await compile({ files: filesOf(example) })).diagnostics.map(({ code }) => code);

  test('has examples of both kinds', () => {
    expect(Math.min(rule.bad.length, rule.good.length)).toBeGreaterThan(0);
  });

  test.each(rule.bad)('reports bad example %#, and nothing else in it', async (example) => {
    expect([...new Set(await codesOf(example))]).toEqual([rule.code]);
  });

  test.each(rule.good)('passes good example %#', async (example) => {
    expect(await codesOf(example)).toEqual([]);
  });
});
