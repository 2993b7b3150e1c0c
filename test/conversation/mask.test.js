import { describe, expect, it, vi } from 'vitest';
import { maskToolResults } from '../../src/conversation/index.js';
import {
  agentRun,
  anthropic,
  assistant,
  countWords,
  maskingAll as everything,
  frozen,
  lastRounds,
  providers,
  user,
  words,
} from './histories.js';

const MARKER = '[Old tool result removed]';
const mask = (messages, options) => maskToolResults(messages, { countTokens: countWords, ...options });

describe.each(providers)('$name', (provider) => {
  it('masks results before the last 10 turns, and changes nothing else', async () => {
    const output = words(5000);
    const history = agentRun(provider, 30, output);
    const result = await mask(history);
    expect(result).toEqual({
      messages: [...agentRun(provider, 20, MARKER), ...lastRounds(provider, history, 10)],
      maskedResults: 20,
      freedTokens: 20 * 4996,
    });
  });

  it('spares the newest 40,000 tokens of results', async () => {
    const { messages } = await mask(agentRun(provider, 300, words(1000)));
    expect(provider.outputs(messages)).toEqual([...Array(260).fill(MARKER), ...Array(40).fill(words(1000))]);
  });

  it('waits until 20,000 tokens would be freed', async () => {
    const history = agentRun(provider, 59, words(1004));
    expect(await mask(history, { store: () => expect.unreachable() })).toEqual({
      messages: history,
      maskedResults: 0,
      freedTokens: 0,
    });
    expect((await mask(agentRun(provider, 60, words(1004)))).freedTokens).toBe(20_000);
  });

  it('stores each of parallel results once, and leaves those shorter than the marker', async () => {
    const output = words(50);
    const calls = [{ id: 'a', output }, { id: 'b' }, { id: 'c', name: 'bash', output }];
    const content = provider.contentOf?.(output) ?? output;
    const store = vi.fn(async ({ id }) => `${id}.txt`);
    const first = await mask(frozen([user('Go.'), ...provider.round(calls)]), { ...everything, store });
    const second = await mask(first.messages, { ...everything, store });
    expect(provider.outputs(second.messages)).toEqual([
      '[Old tool result removed; stored at a.txt]',
      'ok',
      '[Old tool result removed; stored at c.txt]',
    ]);
    expect(store.mock.calls.flat()).toEqual([
      { id: 'a', name: 'read', text: output, content },
      { id: 'c', name: 'bash', text: output, content },
    ]);
  });

  it('rejects when the store fails', async () => {
    const store = () => Promise.reject(new Error('disk full'));
    await expect(mask(agentRun(provider, 3, words(50)), { ...everything, store })).rejects.toThrow('disk full');
  });
});

it('masks an image, and keeps the error flag and the text beside the result', async () => {
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
  const [reply, { content }] = anthropic.round([{ id: 'a', output: [image], failed: true }]);
  const note = { type: 'text', text: 'Also this.' };
  const { messages, freedTokens } = await mask([user('Go.'), reply, user([...content, note])], everything);
  expect(messages[2]).toEqual(user([{ type: 'tool_result', tool_use_id: 'a', content: MARKER, is_error: true }, note]));
  expect(freedTokens).toBe(1596);
});

it('leaves results that the provider acts on', async () => {
  const reference = [{ type: 'tool_reference', tool_name: words(50) }];
  const history = [
    user('Go.'),
    ...anthropic.round([{ id: 'a', output: reference }]),
    assistant([
      { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
      { type: 'web_search_tool_result', tool_use_id: 's', content: [{ type: 'web_search_result', title: words(50) }] },
    ]),
  ];
  expect((await mask(history, everything)).messages).toEqual(history);
});

it('refuses a limit that is not a number', async () => {
  await expect(mask([], { keepTokens: Number.NaN })).rejects.toThrow(/keepTokens must be a number/);
});
