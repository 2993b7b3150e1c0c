import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

// The port can be fixed, since each run has a network namespace to itself.
const PORT = 8080;
export const MODEL_HOST = `http://127.0.0.1:${PORT}`;
export const MODEL_URL = `${MODEL_HOST}/v1`;

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const events = (list) => list.map((event) => `event: ${event.type}\n${data(event)}`).join('');

function chatCompletions(call) {
  const chunk = (delta, reason) =>
    data({
      id: 'mock',
      object: 'chat.completion.chunk',
      model: 'mock',
      choices: [{ index: 0, delta, finish_reason: reason }],
    });
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: 'call', type: 'function', function: called }] }
    : { content: 'ok' };
  return `${chunk({ role: 'assistant', ...delta }, null)}${chunk({}, call ? 'tool_calls' : 'stop')}data: [DONE]\n\n`;
}

function anthropicMessages(call) {
  const block = call ? { type: 'tool_use', id: 'call', name: call.name, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: 'ok' };
  const usage = { input_tokens: 1, output_tokens: 1 };
  return events([
    {
      type: 'message_start',
      message: { id: 'mock', type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function geminiContent(call) {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: 'ok' }];
  return data({ candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }] });
}

function openAiResponses(call) {
  const item = call
    ? {
        type: 'function_call',
        call_id: 'call',
        namespace: call.namespace,
        name: call.name,
        arguments: JSON.stringify(call.input),
      }
    : { type: 'message', id: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] };
  return events([
    { type: 'response.created', response: { id: 'mock' } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'mock' } },
  ]);
}

const PROTOCOLS = [
  [/^\/v1\/chat\/completions$/, chatCompletions],
  [/^\/v1\/messages(?:\?|$)/, anthropicMessages],
  [/:streamGenerateContent/, geminiContent],
  [/^\/v1\/responses$/, openAiResponses],
];

/**
 * A model server that answers "ok", and returns the list to which it adds each request's body.
 * With a `toolCall`, that call is its answer to the first request that offers the tool.
 */
export async function startMockModel(toolCall) {
  const requests = [];
  let pending = toolCall;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, answer] = PROTOCOLS.find(([path]) => path.test(request.url)) ?? [];
    if (!answer) {
      response.writeHead(404).end();
      return;
    }
    const count = requests.push(JSON.parse(body));
    server.emit('asked');
    // Codex does not wait for the agent that it spawns, so it would exit before that agent's first request.
    if (toolCall?.runsAlongside && count === 2)
      await Promise.race([once(server, 'asked'), setTimeout(20_000, null, { ref: false })]);
    response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
    const call = pending && body.includes(`"name":"${pending.name}"`) ? pending : undefined;
    if (call) pending = undefined;
    response.end(answer(call));
  });
  await once(server.listen(PORT, '127.0.0.1').unref(), 'listening');
  return requests;
}
