import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { compact, maskToolResults } from '../../src/conversation/index.js';
import {
  agentRun,
  anthropic,
  assistant,
  chat,
  frozen,
  lastRounds,
  openai,
  compacting as options,
  providers,
  responses,
  summary,
  user,
  words,
} from './histories.js';
import { assertWellFormedMessages } from './well-formed.js';

describe.each(providers)('$name', (provider) => {
  it('keeps the last 5 rounds of a run on one request', async () => {
    const history = agentRun(provider, 300);
    expect(await compact(history, options)).toEqual({
      messages: [summary(295), ...lastRounds(provider, history, 5)],
      compactedTurns: 295,
    });
  });

  it('archives the full history before it summarises the older part', async () => {
    const history = frozen([
      user('Go.'),
      ...provider.round([{ id: 'a', output: 'Error: gone', failed: true }]),
      assistant('Done.'),
    ]);
    const events = [];
    await compact(history, {
      prompt: 'Summarise.',
      keepTurns: 1,
      archive: (all) => new Promise((resolve) => setImmediate(() => resolve(events.push(all)))),
      summarise: (request) => String(events.push(request)),
    });
    const transcript = expect.stringMatching(
      /^\[user]\nGo\.\n\n\[assistant]\n\[call a] read {"id":"a"}.*\[error a].*gone$/s,
    );
    expect(events).toEqual([history, { prompt: 'Summarise.', messages: history.slice(0, -1), transcript }]);
  });

  it('keeps a call that awaits its result', async () => {
    const history = agentRun(provider, 3).slice(0, -1);
    expect((await compact(history, { ...options, keepTurns: 0 })).messages).toEqual([
      summary(2),
      ...provider.round([{ id: 'call3' }]).slice(0, -1),
    ]);
  });

  it.each([
    ['an interrupted call', [...provider.round([{ id: 'a' }]).slice(0, -1), user('Stop.')]],
    ['two calls with one id', provider.round([{ id: 'a' }, { id: 'a' }])],
    [
      'two calls with one id and one result',
      provider
        .round([{ id: 'a' }, { id: 'a' }])
        .slice(0, -1)
        .concat(user('Next.')),
    ],
  ])('compacts past %s', async (_, first) => {
    const rest = agentRun(provider, 49).slice(1);
    expect(await compact([user('Go.'), ...first, ...rest], options)).toEqual({
      messages: [summary(45), ...lastRounds(provider, rest, 5)],
      compactedTurns: 45,
    });
  });

  it('copes with a server that reuses call ids', async () => {
    const round = provider.round([{ id: 'call_0' }]);
    const { messages } = await compact([user('Go.'), ...round, ...round], { ...options, keepTurns: 1 });
    expect(messages).toEqual([summary(1), ...round]);
  });
});

it('keeps the questions of the kept turns, and one not yet answered', async () => {
  const history = [...chat(8), user('Next?')];
  expect((await compact(history, options)).messages).toEqual([summary(3), ...history.slice(6)]);
});

it('keeps system and developer messages, and every result of parallel calls', async () => {
  const system = { role: 'system', content: 'Rules.' };
  const developer = { role: 'developer', content: 'New rule.' };
  const round = openai.round([{ id: 'a' }, { id: 'b' }]);
  const history = [system, ...chat(2), developer, ...chat(2), user('Go.'), ...round];
  const { messages } = await compact(history, { ...options, keepTurns: 1 });
  expect(messages).toEqual([system, summary(4), developer, user('Go.'), ...round]);
});

describe('a system message in mid-conversation', () => {
  const system = (content, fields) => ({ role: 'system', content, ...fields });
  const start = [user('Q'), system('First.'), assistant('A')];
  const keeping = async (keepTurns, history) => (await compact(history, { ...options, keepTurns })).messages;

  it('moves behind the input of the first kept turn, ahead of newer ones', async () => {
    const messages = await keeping(1, [...start, user('Go.'), system('Second.'), assistant('Done.'), user('More.')]);
    expect(messages).toEqual([
      summary(1),
      user('Go.'),
      system('First.'),
      system('Second.'),
      assistant('Done.'),
      user('More.'),
    ]);
  });

  it('ends a history that keeps no reply', async () => {
    expect(await keeping(0, [...start, user('Go.')])).toEqual([summary(1), user('Go.'), system('First.')]);
  });

  it.each([{ clear_at: 'next_user_message' }, { providerOptions: { anthropic: { clearAt: 'next_user_message' } } }])(
    'does not come back once it has lapsed by %j',
    async (fields) => {
      const history = [user('Q'), system('Once.', fields), assistant('A'), user('Go.')];
      expect(await keeping(0, history)).toEqual([summary(1), user('Go.')]);
    },
  );
});

it('keeps a program with the calls that it makes, until it has its result', async () => {
  const program = { type: 'program', id: 'p', call_id: 'run', code: 'read()', fingerprint: 'f' };
  const made = (id) =>
    responses
      .round([{ id }])
      .slice(1)
      .map((item) => ({ ...item, caller: { type: 'program', caller_id: 'run' } }));
  const running = [user('Go.'), program, ...made('a'), ...made('b')];
  const all = { ...options, keepTurns: 0 };
  expect((await compact([...chat(2), ...running], all)).messages).toEqual([summary(2), ...running]);
  const end = { type: 'program_output', id: 'o', call_id: 'run', result: 'ok', status: 'completed' };
  expect((await compact([...chat(2), ...running, end], all)).messages).toEqual([summary(4)]);
});

it('keeps a call that is still running, or whose last result is kept', async () => {
  const result = (status) => user([{ type: 'tool_result', tool_use_id: 'a', content: '…', status }]);
  const open = [anthropic.round([{ id: 'a' }])[0], result('running'), assistant('Waiting.'), ...chat(2)];
  for (const kept of [open, [...open, result('completed'), assistant('Done.')]]) {
    const { messages } = await compact([...chat(2), user('Go.'), ...kept], { ...options, keepTurns: 2 });
    expect(messages).toEqual([summary(2), user('Go.'), ...kept]);
  }
});

it('folds an earlier summary into the next', async () => {
  const summarise = vi.fn(options.summarise);
  const first = await compact(chat(8), options);
  const second = await compact([...first.messages, ...chat(4)], { ...options, summarise });
  expect(second.messages[0]).toEqual(summary(7));
  expect(summarise.mock.calls[0][0].transcript).toContain('So far.');
});

it.each([[[]], [chat(5)], [[summary(9), ...chat(5)]]])('calls nothing when no turn is old (%#)', async (history) => {
  const never = () => expect.unreachable();
  expect(await compact(history, { ...options, summarise: never, archive: never })).toEqual({
    messages: history,
    compactedTurns: 0,
  });
});

it.each([
  ['disk full', { archive: () => Promise.reject(new Error('disk full')), summarise: () => expect.unreachable() }],
  ['overloaded', { archive: (all) => all.splice(0), summarise: () => Promise.reject(new Error('overloaded')) }],
  ['returned no text', { summarise: () => ' \n' }],
  ['prompt must be a string', { prompt: { text: 'Summarise.' } }],
])('rejects with "%s" and leaves the history alone', async (message, overrides) => {
  const history = chat(8);
  await expect(compact(history, { ...options, ...overrides })).rejects.toThrow(message);
  expect(history).toEqual(chat(8));
});

it('keeps any mix of chat and parallel calls well formed, after masking too', async () => {
  const callsPerTurn = fc.array(fc.nat(3), { maxLength: 25 });
  await fc.assert(
    fc.asyncProperty(callsPerTurn, fc.nat(8), async (turns, keepTurns) => {
      const rounds = turns.flatMap((count, turn) =>
        count === 0
          ? [
              assistant('Done.'),
              user('More.'),
              ...(turn % 2 && turn < turns.length - 1 ? [{ role: 'system', content: 'Rule.' }] : []),
            ]
          : anthropic.round(
              Array.from({ length: count }, (_, call) => ({ id: `t${turn}_${call}`, output: words(30) })),
            ),
      );
      const limits = { keepTurns: 1, keepTokens: 0, minFreedTokens: 0 };
      const masked = await maskToolResults(frozen([user('Go.'), ...rounds]), limits);
      const { messages } = await compact(frozen(masked.messages), { ...options, keepTurns });
      assertWellFormedMessages(messages);
      expect(messages.filter(({ role }) => role === 'assistant')).toHaveLength(Math.min(keepTurns, turns.length));
    }),
  );
});
