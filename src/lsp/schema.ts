import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import { BUILT_IN } from '../built-in.js';
import { editorSchema, frontmatterSchema } from '../compiler/syntax.js';
import type { YamlPlace } from './names/roles.js';

// Keys, values and descriptions come from the schemas that validate them, so a new key needs nothing here.

let roots: { readonly manifest: JsonSchema; readonly frontmatter: JsonSchema } | undefined;

/** A schema and all that may stand in its place: the members of a union, and the items of a list. */
function alternativesOf(schema: unknown, root: JsonSchema): JsonSchema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { anyOf = [], items, $ref } = schema as JsonSchema;
  const referred = $ref && root.$defs?.[$ref.slice($ref.lastIndexOf('/') + 1)];
  return [schema as JsonSchema, ...[referred, ...anyOf, items].flatMap((other) => alternativesOf(other, root))];
}

function schemasAt({ keys, isFrontmatter }: YamlPlace): JsonSchema[] {
  roots ??= { manifest: toJsonSchema(editorSchema(BUILT_IN)), frontmatter: toJsonSchema(frontmatterSchema) };
  const root = isFrontmatter ? roots.frontmatter : roots.manifest;
  return keys.reduce(
    (schemas, key) =>
      schemas.flatMap(({ properties = {}, additionalProperties }) =>
        alternativesOf(Object.hasOwn(properties, key) ? properties[key] : additionalProperties, root),
      ),
    alternativesOf(root, root),
  );
}

export function keysAt(place: YamlPlace): string[] {
  return [...new Set(schemasAt(place).flatMap(({ properties = {} }) => Object.keys(properties)))];
}

export function descriptionAt(place: YamlPlace, key: string): string | undefined {
  return schemasAt({ ...place, keys: [...place.keys, key] }).find(({ description }) => description)?.description;
}

export function valuesAt(place: YamlPlace): string[] {
  const schemas = schemasAt(place);
  const listed = schemas.flatMap((schema) => [schema.enum ?? [], schema.examples ?? []].flat());
  // Text may be typed as `true` or as a number, which does not make it a switch.
  const isText = schemas.some(({ type, pattern, enum: values }) => type === 'string' && !pattern && !values);
  const isSwitch = !isText && schemas.some(({ type }) => type === 'boolean');
  return [...new Set([...listed.map(String), ...(isSwitch ? ['true', 'false'] : [])])];
}
