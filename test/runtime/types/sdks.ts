import type Anthropic from '@anthropic-ai/sdk';
import type OpenAI from 'openai';
import { advise, compact, dueReminders, getReminder, maskToolResults } from 'promptc/conversation';
import { anthropicSystem, anthropicTools, openaiChatTools, openaiResponsesTools, render } from 'promptc/runtime';
import agent from './prompt.js';

const prompt = render(agent, { values: { CWD: '/app' } });

export async function withAnthropic(client: Anthropic, history: readonly Anthropic.MessageParam[]): Promise<void> {
  advise(history, { prompt, limit: 200_000 });
  const masked = await maskToolResults(history, { store: ({ id }) => id });
  const { messages } = await compact(masked.messages, {
    prompt: 'Summarise.',
    summarise: async (request) => (await client.messages.create({ ...request, model: 'm', max_tokens: 1 })).id,
  });
  messages.push({ role: 'user', content: [...dueReminders(messages, { prompt }).blocks, getReminder(prompt, 'x')] });
  // @ts-expect-error the messages keep their type
  messages.push({ role: 'tool', content: '' });
  const system = anthropicSystem(prompt);
  await client.messages.create({ model: 'm', max_tokens: 1, system, tools: anthropicTools(prompt.tools), messages });
}

export async function withOpenai(client: OpenAI, history: OpenAI.ChatCompletionMessageParam[]): Promise<void> {
  advise(history, { limit: 200_000 });
  const masked = await maskToolResults(history);
  const { messages } = await compact(masked.messages, { prompt: 'Summarise.', summarise: () => 'Summary' });
  messages.push({ role: 'user', content: dueReminders(messages, { prompt }).blocks });
  // @ts-expect-error the messages keep their type
  messages.push({ role: 'tool', content: '' });
  await client.chat.completions.create({ model: 'm', tools: openaiChatTools(prompt.tools), messages });
  await client.responses.create({ model: 'm', instructions: prompt.text, tools: openaiResponsesTools(prompt.tools) });
}
