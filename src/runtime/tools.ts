import { getByName } from './get-by-name.js';
import type { RenderedTool } from './write/texts.js';

/** Each tool's name and the first line of its description, for a prompt that loads definitions on demand. */
export function listTools(tools: readonly RenderedTool[]): { name: string; summary: string }[] {
  return tools.map(({ name, description }) => ({ name, summary: /\S.*/.exec(description)?.[0].trimEnd() ?? '' }));
}

/** Throws for an unknown name, with a message that can go back to the model that asked. */
export function getTool(tools: readonly RenderedTool[], name: string): RenderedTool {
  return getByName(tools, name, 'tool');
}
