export type { Agent, AnyValue, RenderOptions } from './agent.js';
export type { CompiledPrompt } from './format.js';
export { anthropicSystem, anthropicTools, openaiChatTools, openaiResponsesTools } from './providers.js';
export { type RenderedPrompt, type RenderedTemplate, type RenderedTool, render, renderTemplate } from './render.js';
export { getTool, listTools } from './tools.js';
