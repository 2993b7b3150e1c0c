import { describe, expect, it } from 'vitest';
import { compact, dueReminders, getReminder } from '../../src/conversation/index.js';
import { render } from '../../src/runtime/index.js';
import { compiled, section } from '../runtime/compiled.js';
import { agentRun, anthropic, countWords, frozen, openai, providers, user, words } from './histories.js';

const promptWith = (trigger) =>
  render(compiled({ sections: [section([words(100)])], reminders: [{ name: 'note', trigger, text: ['Think.'] }] }));
const block = { type: 'text', text: '<system-reminder>\nThink.\n</system-reminder>' };
const ok = {};
const failed = { failed: true };

/** Plays one tool round a turn, asking twice after each, and returns the turns after which the reminder was due. */
async function firings(provider, trigger, rounds, { compactEvery, ...options } = {}) {
  const prompt = promptWith(trigger);
  const turns = [];
  let messages = [user('Go.')];
  let state;
  for (const [index, calls] of rounds.entries()) {
    const turn = index + 1;
    messages = [...messages, ...provider.round([calls].flat().map((call, n) => ({ id: `t${turn}_${n}`, ...call })))];
    if (turn % compactEvery === 0) ({ messages } = await compact(messages, { prompt: '', summarise: () => 'So far.' }));
    for (let look = 0; look < 2; look++) {
      const due = dueReminders(frozen(messages), { prompt, state, ...options });
      state = JSON.parse(JSON.stringify(due.state));
      if (due.names.length > 0) turns.push(turn);
      if (due.names.length > 0) messages = [...messages, user(due.blocks)];
    }
  }
  return turns;
}

describe.each(providers)('$name', (provider) => {
  it('failedToolCalls fires once for each run of failures', async () => {
    const rounds = [failed, failed, ok, failed, failed, failed, failed, ok, failed, failed, failed];
    expect(await firings(provider, { failedToolCalls: 3 }, rounds)).toEqual([6, 11]);
  });

  it('failedToolCalls sees a new run inside one round of parallel calls', async () => {
    const rounds = [[failed, failed, failed], [ok, failed, failed], failed, ok, [failed, failed, ok]];
    expect(await firings(provider, { failedToolCalls: 2 }, rounds)).toEqual([1, 2]);
  });

  it('repeatedToolCalls needs the same tool and input, in any key order', async () => {
    const [ab, ba] = [{ input: { a: 1, b: 2 } }, { input: { b: 2, a: 1 } }];
    const rounds = [ab, ab, { ...ab, name: 'other' }, ab, ba, ab, ab, ok, ok, ok];
    expect(await firings(provider, { repeatedToolCalls: 3 }, rounds)).toEqual([6]);
  });

  it('beforeTool fires for each reply that calls the tool, even before the result is in', async () => {
    const edit = { name: 'edit' };
    const trigger = { beforeTool: ['write', 'edit'] };
    expect(await firings(provider, trigger, [ok, edit, [ok, edit, edit], ok])).toEqual([2, 3]);
    const reply = provider.round([{ id: 'a', ...edit }]).slice(0, -1);
    expect(dueReminders([user('Go.'), ...reply], { prompt: promptWith(trigger) }).blocks).toEqual([block]);
  });

  it('everyTurns and runs of failures carry on through compaction', async () => {
    const rounds = Array(46).fill(failed);
    expect(await firings(provider, { everyTurns: 15 }, rounds, { compactEvery: 7 })).toEqual([15, 30, 45]);
    expect(await firings(provider, { failedToolCalls: 3 }, rounds, { compactEvery: 7 })).toEqual([3]);
  });

  it('tokensOver fires again only after the size has fallen below', async () => {
    const rounds = Array(15).fill({ output: words(1000) });
    const options = { countTokens: countWords, compactEvery: 10 };
    expect(await firings(provider, { tokensOver: 7000 }, rounds, options)).toEqual([7, 12]);
  });
});

it('follows a run of 20,000 failures', () => {
  const rounds = Array.from({ length: 20_000 }, (_, turn) => openai.round([{ id: `t${turn}`, failed: true }]));
  expect(dueReminders(rounds.flat(), { prompt: promptWith({ failedToolCalls: 20_000 }) }).names).toEqual(['note']);
});

it('counts the prompt, unless it is told the size', () => {
  const options = { prompt: promptWith({ tokensOver: 100 }), countTokens: countWords };
  expect(dueReminders([user('Go.')], options).names).toEqual(['note']);
  expect(dueReminders([user('Go.')], { ...options, usedTokens: 100 }).names).toEqual([]);
});

it("takes the caller's test for failure", async () => {
  const isFailure = ({ text }) => text.includes('exit 1');
  expect(await firings(openai, { failedToolCalls: 1 }, [failed, { output: 'exit 1' }], { isFailure })).toEqual([2]);
});

it('gives a reminder once when two triggers fire, and each trigger fires on its own', async () => {
  const trigger = { tokensOver: 1, everyTurns: 2 };
  expect(dueReminders(agentRun(anthropic, 2), { prompt: promptWith(trigger) }).blocks).toEqual([block]);
  expect(await firings(anthropic, trigger, [ok, ok, ok, ok])).toEqual([1, 2, 4]);
});

it('gives a reminder with no trigger only by name', () => {
  const prompt = promptWith(undefined);
  expect(dueReminders(agentRun(anthropic, 50), { prompt }).names).toEqual([]);
  expect(getReminder(prompt, 'note')).toEqual(block);
  expect(() => getReminder(prompt, 'nope')).toThrow('There is no reminder named "nope". Available: note.');
});
