/** One token a word makes sizes easy to read in a test. */
export const countWords = (text) => text.match(/\S+/g)?.length ?? 0;
export const words = (count) => 'word '.repeat(count).trim();
export const user = (content) => ({ role: 'user', content });
export const assistant = (content) => ({ role: 'assistant', content });

/** Each provider's messages for one reply that calls tools, and for the results. */
export const anthropic = {
  name: 'Anthropic',
  round: (calls) => [
    assistant([
      { type: 'thinking', thinking: 'Hmm.', signature: 'signed' },
      ...calls.map(({ id, name = 'read', input = { id } }) => ({ type: 'tool_use', id, name, input })),
    ]),
    user(
      calls.map(({ id, output = 'ok', failed }) => ({
        type: 'tool_result',
        tool_use_id: id,
        content: output,
        ...(failed && { is_error: true }),
      })),
    ),
  ],
  outputs: (messages) =>
    messages
      .flatMap(({ content }) => content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => block.content),
};

export const openai = {
  name: 'OpenAI',
  round: (calls) => [
    {
      ...assistant(null),
      tool_calls: calls.map(({ id, name = 'read', input = { id } }) => ({
        type: 'function',
        id,
        function: { name, arguments: JSON.stringify(input) },
      })),
    },
    ...calls.map(({ id, output = 'ok', failed }) => ({
      role: 'tool',
      tool_call_id: id,
      content: failed ? `Error: ${output}` : output,
    })),
  ],
  outputs: (messages) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
};

export const aiSdk = {
  name: 'AI SDK',
  round: (calls) => [
    assistant([
      { type: 'reasoning', text: 'Hmm.' },
      ...calls.map(({ id, name = 'read', input = { id } }) => ({
        type: 'tool-call',
        toolCallId: id,
        toolName: name,
        input,
      })),
    ]),
    {
      role: 'tool',
      content: calls.map(({ id, name = 'read', output = 'ok', failed }) => ({
        type: 'tool-result',
        toolCallId: id,
        toolName: name,
        output: { type: failed ? 'error-text' : 'text', value: output },
      })),
    },
  ],
  contentOf: (value) => ({ type: 'text', value }),
  outputs: (messages) =>
    messages.filter(({ role }) => role === 'tool').flatMap(({ content }) => content.map(({ output }) => output.value)),
};

export const responses = {
  name: 'OpenAI Responses',
  round: (calls) => [
    { type: 'reasoning', id: `rs_${calls[0].id}`, summary: [], encrypted_content: 'Hmm.' },
    ...calls.map(({ id, name = 'read', input = { id } }) => ({
      type: 'function_call',
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
    ...calls.map(({ id, output = 'ok', failed }) => ({
      type: 'function_call_output',
      call_id: id,
      output: failed ? `Error: ${output}` : output,
    })),
  ],
  outputs: (items) => items.filter(({ type }) => type === 'function_call_output').map(({ output }) => output),
};

export const providers = [anthropic, openai, aiSdk, responses];

/** The messages of the last rounds of a run. */
export const lastRounds = (provider, history, count) => history.slice(-count * provider.round([{ id: 'a' }]).length);

export const chat = (turns) =>
  Array.from({ length: turns }, (_, turn) => [user(`Q${turn}`), assistant(`A${turn}`)]).flat();
export const summary = (turns) => user(`<conversation-summary turns="${turns}">\nSo far.\n</conversation-summary>`);
export const compacting = { prompt: 'Summarise.', summarise: () => 'So far.' };
export const maskingAll = { keepTurns: 0, keepTokens: 0, minFreedTokens: 0 };

/** One request and then tool rounds, frozen so that any change to the input throws. */
export function agentRun(provider, rounds, output) {
  const calls = Array.from({ length: rounds }, (_, index) => ({ id: `call${index + 1}`, output }));
  return frozen([user('Fix the bug.'), ...calls.flatMap((call) => provider.round([call]))]);
}

export function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}
