import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

// The port can be fixed, since each run has a network namespace to itself.
const PORT = 8080;
export const MODEL_URL = `http://127.0.0.1:${PORT}/v1`;

function chunk(delta, finishReason) {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  return `data: ${JSON.stringify({ id: 'mock', object: 'chat.completion.chunk', model: 'mock', choices })}\n\n`;
}

/** A Chat Completions server that always answers "ok". It returns the list to which it adds each request's body. */
export async function startMockModel() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url !== '/v1/chat/completions') {
      response.writeHead(404).end();
      return;
    }
    requests.push(JSON.parse(body));
    response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
    response.end(`${chunk({ role: 'assistant', content: 'ok' }, null)}${chunk({}, 'stop')}data: [DONE]\n\n`);
  });
  await once(server.listen(PORT, '127.0.0.1').unref(), 'listening');
  return requests;
}
