import type { Field } from '../base/yaml/field.js';
import type { Rule } from '../compiler/model.js';
import { schemaTree } from '../compiler/syntax.js';

interface Rejection {
  /** The keys from the top of the schema to the one at fault. */
  readonly path: readonly string[];
  readonly message: string;
  readonly help: string;
}

const REFUSED_AT_TOP = {
  oneOf: 'Anthropic and OpenAI refuse',
  anyOf: 'Anthropic and OpenAI refuse',
  allOf: 'Anthropic and OpenAI refuse',
  enum: 'OpenAI refuses',
  not: 'OpenAI refuses',
};
const PROPERTY_NAME = /^[a-zA-Z0-9_.-]{1,64}$/;
const HOLDS_ONE = ['items', 'additionalProperties'];
const HOLDS_MANY = ['properties', '$defs', 'definitions', 'anyOf', 'oneOf', 'allOf', 'prefixItems'];

function keywordsOf(schema: unknown): Record<string, unknown> {
  return typeof schema === 'object' && schema ? (schema as Record<string, unknown>) : {};
}

function rejectedArrays(schema: unknown, path: readonly string[]): Rejection[] {
  const keywords = keywordsOf(schema);
  const found: Rejection[] = [];
  if ([keywords.type].flat().includes('array') && keywords.items === undefined) {
    const message = 'OpenAI and Gemini refuse an array with no `items`';
    found.push({ path: [...path, 'type'], message, help: 'say what it holds, as in `"items": { "type": "string" }`' });
  }
  if (Array.isArray(keywords.items)) {
    const message = 'Anthropic refuses a list as `items`';
    found.push({
      path: [...path, 'items'],
      message,
      help: 'give one schema for all items, and move the list to `prefixItems`',
    });
  }
  return found.concat(
    HOLDS_ONE.flatMap((key) => (keywords[key] ? rejectedArrays(keywords[key], [...path, key]) : [])),
    HOLDS_MANY.flatMap((key) =>
      Object.entries(keywordsOf(keywords[key])).flatMap(([name, inner]) => rejectedArrays(inner, [...path, key, name])),
    ),
  );
}

function rejectionsOf(schema: unknown): Rejection[] {
  const keywords = keywordsOf(schema);
  const atTop = Object.entries(REFUSED_AT_TOP)
    .filter(([key]) => key in keywords)
    .map(([key, who]) => ({
      path: [key],
      message: `${who} \`${key}\` at the top of a tool's schema`,
      help: "move it into a property, or state the rule in the tool's description",
    }));
  const names = Object.keys(keywordsOf(keywords.properties))
    .filter((name) => !PROPERTY_NAME.test(name))
    .map((name) => ({
      path: ['properties', name],
      message: `Anthropic refuses a property named \`${name}\``,
      help: 'use 1 to 64 of a-z, A-Z, 0-9, `_`, `.` and `-`',
    }));
  return [...atTop, ...names, ...rejectedArrays(schema, [])];
}

function step(field: Field | undefined, key: string): Field | undefined {
  return field?.isMap ? field.get(key) : field?.items[Number(key)];
}

function withSchema(properties: string): Rule['bad'][number] {
  return {
    text: 'Read what you need.\n',
    project: 'tools:\n  read: { description: read.md, schema: read.json }',
    agent: 'tools: [read]',
    files: {
      'sources/read.md': 'Reads files.\n',
      'sources/read.json': `{ "type": "object", "properties": { ${properties} } }\n`,
    },
  };
}

export const toolSchemaRejected: Rule<'tool-schema-rejected'> = {
  code: 'tool-schema-rejected',
  severity: 'warning',
  summary: "A tool's schema is valid, but a provider would refuse it.",
  reason:
    'One such schema fails every request that offers the tool. These count: `oneOf`, `anyOf`, `allOf`, `enum` or ' +
    "`not` at the top, an array with no `items` or with a list there, and a parameter's name that Anthropic does " +
    "not take. The further limits of OpenAI's strict mode and of Gemini's `parameters` field do not, since a " +
    'program chooses whether to use those.',
  bad: [withSchema('"paths": { "type": "array" }')],
  good: [withSchema('"paths": { "type": "array", "items": { "type": "string" } }')],
  checkProject({ project }, report) {
    for (const { schema, schemaSource: source } of project.declarations) {
      const rejections = rejectionsOf(schema);
      const tree = source && rejections.length ? schemaTree(source) : undefined;
      for (const { path, message, help } of rejections) report({ at: path.reduce(step, tree)?.keyAt, message, help });
    }
  },
};
