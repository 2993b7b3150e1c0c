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

export const providers = [anthropic, openai];

/** One request and then tool rounds, frozen so that any change to the input throws. */
export function agentRun(provider, rounds, output) {
  const calls = Array.from({ length: rounds }, (_, index) => ({ id: `call${index + 1}`, output }));
  return frozen([user('Fix the bug.'), ...calls.flatMap((call) => provider.round([call]))]);
}

export function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}
