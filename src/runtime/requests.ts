// The fields of each provider's request that come from a prompt. A field with nothing in it is left out, since some
// providers refuse an empty one.
import type { Role } from './format.js';
import {
  anthropicSystem,
  anthropicTools,
  type CacheOptions,
  isBlank,
  objectSchema,
  openaiChatTools,
  openaiResponsesTools,
} from './providers.js';
import type { Texts } from './write/texts.js';

type Prompt = Omit<Texts, 'reminders'>;

type Message = { role: Role; content: string };

type GeminiRequest = {
  contents: { role: 'user' | 'model'; parts: { text: string }[] }[];
  config: {
    systemInstruction?: string;
    tools?: { functionDeclarations: { name: string; description: string; parametersJsonSchema: unknown }[] }[];
  };
};

function messagesOf({ messages }: Prompt): Message[] {
  return messages.map(({ role, content }) => ({ role, content }));
}

/** For `messages.create`, with a cache breakpoint after the fixed prefix. */
export function anthropicRequest(
  prompt: Prompt,
  options?: CacheOptions,
): { system?: ReturnType<typeof anthropicSystem>; messages: Message[]; tools?: ReturnType<typeof anthropicTools> } {
  const system = anthropicSystem(prompt, options);
  const messages = messagesOf(prompt);
  const last = messages.at(-1);
  // The API refuses a prefill that ends in white space.
  if (last?.role === 'assistant') last.content = last.content.trimEnd();
  return {
    ...(system.length > 0 && { system }),
    messages,
    ...(prompt.tools.length > 0 && { tools: anthropicTools(prompt.tools) }),
  };
}

/** For `chat.completions.create`. */
export function openaiChatRequest(prompt: Prompt): {
  messages: (Message | { role: 'system'; content: string })[];
  tools?: ReturnType<typeof openaiChatTools>;
} {
  const system = isBlank(prompt.text) ? [] : [{ role: 'system', content: prompt.text } as const];
  return {
    messages: [...system, ...messagesOf(prompt)],
    ...(prompt.tools.length > 0 && { tools: openaiChatTools(prompt.tools) }),
  };
}

/** For `responses.create`. */
export function openaiResponsesRequest(prompt: Prompt): {
  instructions?: string;
  input: Message[];
  tools?: ReturnType<typeof openaiResponsesTools>;
} {
  return {
    ...(!isBlank(prompt.text) && { instructions: prompt.text }),
    input: messagesOf(prompt),
    ...(prompt.tools.length > 0 && { tools: openaiResponsesTools(prompt.tools) }),
  };
}

/** For `models.generateContent` of @google/genai. */
export function geminiRequest({ text, messages, tools }: Prompt): GeminiRequest {
  const functionDeclarations = tools.map(({ name, description, schema }) => ({
    name,
    description,
    parametersJsonSchema: objectSchema(schema),
  }));
  return {
    contents: messages.map(({ role, content }) => ({
      role: role === 'user' ? role : 'model',
      parts: [{ text: content }],
    })),
    config: {
      ...(!isBlank(text) && { systemInstruction: text }),
      ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
    },
  };
}

/** For `generateText` and `streamText`. That SDK takes a schema only from its own `jsonSchema`, so pass that function. */
export function aiSdkRequest<Schema>(
  prompt: Prompt,
  jsonSchema: (schema: never) => Schema,
): { system?: string; messages: Message[]; tools?: Record<string, { description: string; inputSchema: Schema }> } {
  const tools = prompt.tools.map(({ name, description, schema }) => [
    name,
    { description, inputSchema: jsonSchema(objectSchema(schema) as never) },
  ]);
  return {
    ...(!isBlank(prompt.text) && { system: prompt.text }),
    messages: messagesOf(prompt),
    ...(tools.length > 0 && { tools: Object.fromEntries(tools) }),
  };
}
