import { describe, expect, it } from 'vitest';
import { advise } from '../../src/conversation/index.js';
import { render } from '../../src/runtime/index.js';
import { compiled, section } from '../runtime/compiled.js';
import { agentRun, assistant, countWords, providers, user, words } from './histories.js';

const base = { limit: 200_000, countTokens: countWords };

describe.each(providers)('$name', (provider) => {
  const maskable = agentRun(provider, 15, words(5004));
  const short = agentRun(provider, 3);

  it.each([
    ['continue', { usedTokens: 139_999, newTask: true }, maskable],
    ['clear', { usedTokens: 140_000, newTask: true, complexTask: true }, maskable],
    ['mask', { usedTokens: 164_999, complexTask: true }, maskable],
    ['delegate', { usedTokens: 165_000, complexTask: true }, maskable],
    ['delegate', { usedTokens: 169_999, complexTask: true }, short],
    ['compact', { usedTokens: 140_000 }, short],
    ['compact', { usedTokens: 140_000, mask: { keepTurns: 12 } }, maskable],
    ['compact', { usedTokens: 170_000, newTask: true, complexTask: true }, maskable],
    ['continue', { usedTokens: 100_000, replyTokens: 100_000 }, short],
    ['compact', { usedTokens: 100_000, replyTokens: 100_001 }, short],
    ['mask', { usedTokens: 100_000, actAt: 0.5 }, maskable],
    ['clear', { usedTokens: 170_000, compactAt: 0.9, newTask: true }, short],
  ])('says %s for %j', (action, options, history) => {
    expect(advise(history, { ...base, ...options }).action).toBe(action);
  });

  it('counts the messages when it is not told their size', () => {
    const advice = advise(agentRun(provider, 150, words(1000)), base);
    expect(advice.action).toBe('mask');
    expect(advice.share).toBeCloseTo(0.77, 1);
  });
});

describe('layers', () => {
  const prompt = render(
    compiled({
      sections: [section([words(150)])],
      tools: [{ name: 'bash', description: [words(100)], schema: { type: 'object' } }],
    }),
  );
  const chat = Array.from({ length: 7 }, () => [user(words(17)), assistant(words(17))]).flat();

  it('reports each against its share of the limit', () => {
    expect(advise(chat, { ...base, prompt, limit: 1000, maxShares: { workingSet: 0.2 } })).toEqual({
      action: 'continue',
      usedTokens: 600,
      share: 0.6,
      layers: {
        priming: { tokens: 150, share: 0.15, maxShare: 0.1, over: true },
        tools: { tokens: 100, share: 0.1, maxShare: 0.2, over: false },
        history: { tokens: 100, share: 0.1, maxShare: 0.6, over: false },
        workingSet: { tokens: 250, share: 0.25, maxShare: 0.2, over: true },
      },
    });
  });

  it('counts a system prompt once when the messages hold it too', () => {
    const { layers } = advise([{ role: 'developer', content: prompt.text }, ...chat], { ...base, prompt });
    expect(layers.priming.tokens).toBe(158);
  });

  it('counts an image at a flat rate, not by its bytes', () => {
    const image = { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(100_000)}` } };
    expect(advise([user([image])], { limit: 1000, mediaTokens: 500 }).usedTokens).toBe(508);
  });
});

it.each([undefined, 0, Number.NaN])('refuses the limit %s', (limit) => {
  expect(() => advise([], { limit })).toThrow(/limit must be a number above 0/);
});

describe('a file in a message', () => {
  const pdf = (page) => Buffer.from(`%PDF-1.4\n<< /Type /Pages >>\n${page.repeat(40)}`);
  const plain = pdf('<< /Type /Page >>\n');
  const base64 = plain.toString('base64');
  const used = (block) => advise([{ role: 'user', content: [block] }], { limit: 1e6 }).usedTokens - 8;

  it.each([
    { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: base64 } },
    { type: 'file', file: { filename: 'a.pdf', file_data: `data:application/pdf;base64,${base64}` } },
    { type: 'input_file', file_data: base64 },
    { type: 'file', mediaType: 'application/pdf', data: plain },
    { type: 'file', mediaType: 'application/pdf', data: pdf('stream\nx\nendstream\n') },
  ])('costs by its pages if it is a PDF: %#', (block) => expect(used(block)).toBe(40 * 3200));

  it('costs by its size if it is a sound or a table, and not if it is an image or only named', () => {
    const data = Buffer.alloc(3e6, 'a').toString('base64');
    expect(
      [
        { type: 'input_audio', input_audio: { format: 'mp3', data } },
        { type: 'file', mediaType: 'text/csv', data },
        { type: 'file', mediaType: 'image/png', data },
        { type: 'file', mediaType: 'application/pdf', data: 'https://example.com/a.pdf' },
      ].map(used),
    ).toEqual([6000, 1e6, 1600, 1600]);
  });
});
