import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as v from 'valibot';
import type { SourceFile } from '../../../base/source-file.js';
import { certainMatch, suggest } from '../../../base/suggest.js';
import { Field } from '../../../base/yaml/field.js';
import { parseYaml } from '../../../base/yaml/parse.js';
import { choice, either, named, oneOrMany, openKeyed, type Schema, wholeNumber } from '../../../base/yaml/shapes.js';
import { type ParsedYaml, pairOf, type YamlNode, type YamlProblem } from '../../../base/yaml/tree.js';
import { validate } from '../../../base/yaml/validate.js';

const SCHEMA_KEYWORDS = [
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'contains',
  'not',
  'if',
  'then',
  'else',
];
const SCHEMA_LIST_KEYWORDS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const SCHEMA_MAP_KEYWORDS = ['properties', 'patternProperties', '$defs', 'definitions'];

/** The value that each JSON Schema keyword takes. Other keywords are allowed, as the standard says. */
function keywordSchema(): Schema {
  const schema: Schema = v.lazy(() => subschema);
  const string = v.string('expected a string');
  const each = (keywords: readonly string[], value: Schema): Record<string, Schema> =>
    Object.fromEntries(keywords.map((keyword) => [keyword, v.optional(value)]));
  const object = openKeyed({
    ...each(['type'], oneOrMany(choice(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']))),
    ...each(SCHEMA_KEYWORDS, schema),
    ...each(['items'], oneOrMany(schema)),
    ...each(SCHEMA_LIST_KEYWORDS, v.array(schema, 'expected a list of schemas')),
    ...each(SCHEMA_MAP_KEYWORDS, named(schema)),
    ...each(['required'], v.array(string, 'expected a list of property names')),
    ...each(['enum', 'examples'], v.array(v.unknown(), 'expected a list')),
    ...each(['title', 'description', 'format', 'pattern', '$ref', '$id', '$schema'], string),
    ...each(
      ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
      v.number('expected a number'),
    ),
    ...each(['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'], wholeNumber(0)),
    ...each(['uniqueItems'], v.boolean('expected true or false')),
  });
  const subschema = either('a schema', {
    scalar: v.boolean('expected a schema: an object, true or false'),
    map: object,
  });
  return object;
}

function childrenOf(node: YamlNode | undefined): readonly YamlNode[] {
  if (node?.kind === 'map') return node.pairs.map(({ value }) => value);
  return node?.kind === 'list' ? node.items : [];
}

/** `required` names and local `$ref`s that point at nothing. */
function danglingNames(schema: YamlNode, root: YamlNode): YamlProblem[] {
  const keywordValue = (keyword: string): YamlNode | undefined => pairOf(schema, keyword)?.value;
  const properties = keywordValue('properties');
  const names = properties?.kind === 'map' ? properties.pairs.map(({ key }) => key.text) : undefined;
  const isComposed =
    ['allOf', 'anyOf', 'oneOf', '$ref', 'patternProperties'].some(keywordValue) || !keywordValue('type');
  const problems = childrenOf(keywordValue('required')).flatMap((item): YamlProblem[] => {
    if (item.kind !== 'scalar' || !names || isComposed || names.includes(item.text)) return [];
    const slip = { typed: item.text, meant: certainMatch(item.text, names) };
    const help = suggest(item.text, names, 'add it to `properties`');
    return [
      { start: item.start, end: item.end, message: `\`${item.text}\` is required, but is not a property`, help, slip },
    ];
  });
  const ref = keywordValue('$ref');
  if (ref?.kind === 'scalar' && /^#\/[^%]*$/.test(ref.text)) {
    const steps = ref.text
      .slice(2)
      .split('/')
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const follow = (node: YamlNode | undefined, step: string): YamlNode | undefined =>
      node?.kind === 'list' ? node.items[Number(step)] : pairOf(node, step)?.value;
    if (!steps.reduce(follow, root))
      problems.push({ start: ref.start, end: ref.end, message: `\`${ref.text}\` points at nothing` });
  }
  const subschemas = [
    ...[...SCHEMA_KEYWORDS, 'items'].flatMap((keyword) => keywordValue(keyword) ?? []),
    ...[...SCHEMA_LIST_KEYWORDS, ...SCHEMA_MAP_KEYWORDS].flatMap((keyword) => childrenOf(keywordValue(keyword))),
  ];
  return problems.concat(subschemas.flatMap((subschema) => danglingNames(subschema, root)));
}

/** The usual slips, which the parser knows only as a missing value or a stray symbol. */
function knownSlip(json: string, { offset, length }: ParseError): YamlProblem | undefined {
  const slip = (start: number, end: number, what: string, help: string): YamlProblem => ({
    start,
    end,
    message: `invalid JSON: ${what}`,
    help,
  });
  const fence = /^[ \t]*(?:```|~~~).*/m.exec(json);
  if (fence) {
    const help = 'keep only the JSON between the fence lines';
    return slip(fence.index, fence.index + fence[0].length, 'this is a Markdown fence', help);
  }
  const rest = json.slice(offset);
  if (/^(?:\/[/*]|#)/.test(rest))
    return slip(offset, offset + length, 'a comment is not allowed', 'remove it, or move it into a "description"');
  const before = json.slice(0, offset).trimEnd();
  if (/^[\]}]/.test(rest) && before.endsWith(','))
    return slip(before.length - 1, before.length, 'a trailing comma is not allowed', 'remove it');
  if (/^['‘“]/.test(rest)) return slip(offset, offset + 1, 'a string needs straight double quotes', 'write "…"');
  return undefined;
}

export function syntaxProblem(json: string): YamlProblem | undefined {
  const errors: ParseError[] = [];
  try {
    parse(json, errors, { disallowComments: true });
  } catch {
    return { start: 0, end: 1, code: 'limit-exceeded', message: 'this JSON is nested too deep' };
  }
  const [first] = errors;
  if (!first) return undefined;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return (
    knownSlip(json, first) ?? {
      start: first.offset,
      end: first.offset + first.length,
      message: `invalid JSON: ${cause}`,
    }
  );
}

/** JSON is YAML once its tabs are spaces, and that tree knows where each value stands. */
function parseAsYaml(json: string): ParsedYaml {
  return parseYaml(json.replaceAll('\t', ' '));
}

export function schemaTree(source: SourceFile): Field | undefined {
  const { root } = parseAsYaml(source.text);
  return root && new Field(root, source);
}

/** What keeps this text from being a tool's input schema. */
export function checkInputSchema(json: string): readonly YamlProblem[] {
  const syntax = syntaxProblem(json);
  if (syntax) return [syntax];
  const parsed = parseAsYaml(json);
  if (!parsed.root) return parsed.problems;
  const { root, problems } = validate(parsed.root, keywordSchema());
  if (!root || problems.length) return problems;
  const type = pairOf(root, 'type')?.value;
  if (type?.kind === 'scalar' && type.text === 'object') return danglingNames(root, root);
  const { start, end } = type ?? { start: root.start, end: root.start + 1 };
  return [{ start, end, message: "a tool's input must be an object", help: 'write `"type": "object"` at the top' }];
}
