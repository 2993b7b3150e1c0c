import { describe, expect, it } from 'vitest';
import {
  anthropicSystem,
  anthropicTools,
  getTool,
  listTools,
  openaiChatTools,
  openaiResponsesTools,
  render,
} from '../../src/runtime/index.js';
import { compiled, gap, section } from './compiled.js';

describe('anthropicSystem', () => {
  const cached = (text) => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });
  const plain = (text) => ({ type: 'text', text });

  it.each([
    ['a breakpoint after the fixed prefix', ['Rules. ', gap('X'), '!'], 'x', [cached('Rules. '), plain('x!\n')]],
    ['one cached block when nothing varies', ['Rules.'], 'x', [cached('Rules.\n')]],
    ['no breakpoint when the prefix is blank', [' ', gap('X')], 'x', [plain(' x\n')]],
    ['a blank rest to the prefix', ['Rules. ', gap('X')], '', [cached('Rules. \n')]],
    ['no block for a blank prompt', [gap('X')], ' ', []],
  ])('gives %s', (_case, text, X, blocks) => {
    const agent = compiled({ placeholders: { X: { aliases: [] } }, sections: [section(text)] });
    expect(anthropicSystem(render(agent, { values: { X } }))).toEqual(blocks);
  });
});

describe('tools', () => {
  const schema = { type: 'object', properties: { command: { type: 'string' } } };
  const description = '\n  Runs a command. \nQuote paths.';
  const { tools } = render(compiled({ tools: [{ name: 'bash', description: [description], schema }] }));

  it("takes each provider's shape", () => {
    const definition = { name: 'bash', description, parameters: schema };
    expect(anthropicTools(tools)).toEqual([{ name: 'bash', description, input_schema: schema }]);
    expect(openaiChatTools(tools)).toEqual([{ type: 'function', function: definition }]);
    expect(openaiResponsesTools(tools)).toEqual([{ type: 'function', ...definition, strict: false }]);
  });

  it('lists them by first line, and fetches one by name', () => {
    expect(listTools(tools)).toEqual([{ name: 'bash', summary: 'Runs a command.' }]);
    expect(getTool(tools, 'bash')).toEqual({ name: 'bash', description, schema });
    expect(() => getTool(tools, 'shell')).toThrow('There is no tool named "shell". Available: bash.');
  });
});

it('completes a schema that has no properties, which OpenAI would refuse', () => {
  const [{ function: sent }] = openaiChatTools([{ name: 'list', description: 'Lists.', schema: { type: 'object' } }]);
  expect(sent.parameters).toEqual({ type: 'object', properties: {} });
});
