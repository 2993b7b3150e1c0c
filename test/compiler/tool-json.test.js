import { expect, it } from 'vitest';
import { compileFiles, helperFiles } from '../support/targets.js';

it.each([
  ['{\n  "type": "object",\n}', 'trailing comma', 2, 19],
  ['{ "type": "object", "required": ["a", ] }', 'trailing comma', 1, 37],
  ['{\n  // the input\n  "type": "object"\n}', 'comment', 2, 3],
  ['{ "type": "object" /* x */ }', 'comment', 1, 20],
  ['# the input\n{ "type": "object" }', 'comment', 1, 1],
  ['```json\n{ "type": "object" }\n```\n', 'Markdown fence', 1, 1],
  ['Here it is:\n\n~~~\n{ "type": "object" }\n~~~\n', 'Markdown fence', 3, 1],
  ["{ 'type': 'object' }", 'double quotes', 1, 3],
  ['{ "type": "object" "title": "```" }', 'comma expected', 1, 20],
])("a tool's schema %j is refused for its cause: %s", async (json, cause, line, column) => {
  const { diagnostics } = await compileFiles({
    ...helperFiles([], 'Hi', { tools: { t: { description: 'tools/t.md', schema: 't.json' } }, agent: { tools: 't' } }),
    'sources/tools/t.md': 'Does it.',
    'sources/t.json': json,
  });
  expect(diagnostics).toMatchObject([{ code: 'tool-invalid', message: expect.stringContaining(cause), line, column }]);
});
