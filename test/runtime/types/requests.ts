import type Anthropic from '@anthropic-ai/sdk';
import type { GoogleGenAI } from '@google/genai';
import { generateText, jsonSchema, streamText } from 'ai';
import type OpenAI from 'openai';
import {
  aiSdkRequest,
  anthropicRequest,
  geminiRequest,
  openaiChatRequest,
  openaiResponsesRequest,
  render,
} from 'promptc/runtime';
import agent from './prompt.js';

const prompt = render(agent, { values: { CWD: '/app' } });

export async function send(anthropic: Anthropic, openai: OpenAI, gemini: GoogleGenAI): Promise<void> {
  await anthropic.messages.create({ model: 'm', max_tokens: 1, ...anthropicRequest(prompt, { ttl: '1h' }) });
  await openai.chat.completions.create({ model: 'm', ...openaiChatRequest(prompt) });
  await openai.responses.create({ model: 'm', ...openaiResponsesRequest(prompt) });
  await gemini.models.generateContent({ model: 'm', ...geminiRequest(prompt) });
  await generateText({ model: 'm', ...aiSdkRequest(prompt, jsonSchema) });
  streamText({ model: 'm', ...aiSdkRequest(prompt, jsonSchema) });
}
