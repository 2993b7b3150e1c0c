export type { Agent, RenderOptions } from './agent.js';
export type { CompiledPromptV1 as CompiledPrompt } from './format.js';
export { anthropicSystem, anthropicTools, openaiChatTools, openaiResponsesTools } from './providers.js';
export { type RenderedPrompt, type RenderedTool, render } from './render.js';
export { getTool, listTools } from './tools.js';
