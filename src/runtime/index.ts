export type { Agent, AnyValue, RenderOptions } from './agent.js';
export type { CompiledPrompt } from './format.js';
export { anthropicSystem, anthropicTools, openaiChatTools, openaiResponsesTools } from './providers.js';
export { type RenderedPrompt, type RenderedTemplate, render, renderTemplate } from './render.js';
export {
  aiSdkRequest,
  anthropicRequest,
  geminiRequest,
  openaiChatRequest,
  openaiResponsesRequest,
} from './requests.js';
export { getTool, listTools } from './tools.js';
export type { RenderedMessage, RenderedTool } from './write/texts.js';
