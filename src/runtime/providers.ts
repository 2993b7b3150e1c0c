import type { RenderedTool, Texts } from './write/texts.js';

type RenderedPrompt = Pick<Texts, 'text' | 'fixedPrefix'>;

// Aliases, not interfaces: a caller's declaration file can then spell out these types without importing them.
type ObjectSchema = { type: 'object'; [keyword: string]: unknown };

type AnthropicSystemBlock = {
  type: 'text';
  text: string;
  cache_control?: { type: 'ephemeral'; ttl?: '5m' | '1h' };
};

export type CacheOptions = {
  /** How long Anthropic keeps the prefix. Its default is five minutes. */
  readonly ttl?: '5m' | '1h';
};

type AnthropicTool = {
  name: string;
  description: string;
  input_schema: ObjectSchema;
};

type OpenaiFunction = {
  name: string;
  description: string;
  parameters: ObjectSchema;
};

/** The `system` of an Anthropic request, with a cache breakpoint after the fixed prefix. */
export function anthropicSystem(prompt: RenderedPrompt, options?: CacheOptions): AnthropicSystemBlock[];
// This signature lets `prompts.map(anthropicSystem)` compile.
export function anthropicSystem(prompt: RenderedPrompt): AnthropicSystemBlock[];
export function anthropicSystem({ text, fixedPrefix }: RenderedPrompt, options?: CacheOptions): AnthropicSystemBlock[] {
  const ttl = options?.ttl;
  // The API refuses a blank block, so blank text joins its neighbour.
  if (isBlank(text)) return [];
  if (isBlank(fixedPrefix)) return [{ type: 'text', text }];
  const cached = (prefix: string): AnthropicSystemBlock => ({
    type: 'text',
    text: prefix,
    cache_control: { type: 'ephemeral', ...(ttl && { ttl }) },
  });
  const rest = text.slice(fixedPrefix.length);
  return isBlank(rest) ? [cached(text)] : [cached(fixedPrefix), { type: 'text', text: rest }];
}

export function anthropicTools(tools: readonly RenderedTool[]): AnthropicTool[] {
  return tools.map(({ name, description, schema }) => ({ name, description, input_schema: objectSchema(schema) }));
}

export function openaiChatTools(tools: readonly RenderedTool[]): { type: 'function'; function: OpenaiFunction }[] {
  return tools.map((tool) => ({ type: 'function', function: openaiFunction(tool) }));
}

export function openaiResponsesTools(
  tools: readonly RenderedTool[],
): (OpenaiFunction & { type: 'function'; strict: boolean })[] {
  // Strict mode refuses ordinary schemas, such as any with an optional property.
  return tools.map((tool) => ({ type: 'function', ...openaiFunction(tool), strict: false }));
}

function openaiFunction({ name, description, schema }: RenderedTool): OpenaiFunction {
  return { name, description, parameters: objectSchema(schema) };
}

/** OpenAI refuses an object without `properties`. An empty map says the same. */
export function objectSchema(schema: RenderedTool['schema']): ObjectSchema {
  return { ...schema, type: 'object', properties: schema.properties ?? {} };
}

export function isBlank(text: string): boolean {
  return text.trim() === '';
}
