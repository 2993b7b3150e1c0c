import type Anthropic from '@anthropic-ai/sdk';
import { generateText, type LanguageModel, type ModelMessage } from 'ai';
import type OpenAI from 'openai';
import { advise, compact, dueReminders, maskToolResults } from 'promptc/conversation';
import type { RenderedPrompt } from 'promptc/runtime';

declare const prompt: RenderedPrompt;

export async function withAiSdk(model: LanguageModel, history: readonly ModelMessage[]): Promise<void> {
  advise(history, { prompt, limit: 200_000 });
  const masked = await maskToolResults(history);
  const { messages } = await compact(masked.messages, {
    prompt: 'Summarise.',
    summarise: async ({ prompt: system, messages }) => (await generateText({ model, system, messages })).text,
  });
  messages.push({ role: 'user', content: dueReminders(messages, { prompt }).blocks });
  // @ts-expect-error the messages keep their type
  messages.push({ role: 'tool', content: '' });
  await generateText({ model, messages });
}

export async function withResponses(client: OpenAI, history: OpenAI.Responses.ResponseInputItem[]): Promise<void> {
  advise(history, { prompt, limit: 200_000 });
  const masked = await maskToolResults(history);
  const { messages: input } = await compact(masked.messages, { prompt: 'Summarise.', summarise: () => 'Summary' });
  for (const { text } of dueReminders(input, { prompt }).blocks) input.push({ role: 'user', content: text });
  // @ts-expect-error the items keep their type
  input.push({ role: 'tool', content: '' });
  advise((await client.responses.create({ model: 'm', input })).output, { limit: 200_000 });
}

export async function withAnthropicBeta(history: Anthropic.Beta.BetaMessageParam[]): Promise<typeof history> {
  return (await maskToolResults(history)).messages;
}

export function withOtherShapes(gemini: { role?: string; parts?: object[] }[]): void {
  // @ts-expect-error Gemini's contents are not supported
  advise(gemini, { limit: 200_000 });
  // @ts-expect-error an async counter cannot be used
  advise([], { limit: 200_000, countTokens: async () => 1 });
}
