import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { lineEndAt, lineStartAt } from '../../base/source-file.js';
import { Field } from '../../base/yaml/field.js';
import { parseYaml } from '../../base/yaml/parse.js';
import type { Schema } from '../../base/yaml/shapes.js';
import { toData } from '../../base/yaml/tree.js';
import type { Settings } from './settings-text.js';

/** A setting's lines as typed, without their indent. Nothing if they do not mean the same alone, as with an alias. */
export function typedLines({ key, keyAt, at, data }: Field): string | undefined {
  const { text } = at.source;
  const start = lineStartAt(text, keyAt.start);
  const end = lineEndAt(text, keyAt.end + text.slice(keyAt.end, at.end).trimEnd().length);
  const lines = `${text.slice(start, end).replace(new RegExp(`^ {0,${keyAt.start - start}}`, 'gm'), '')}\n`;
  const { root } = lines.startsWith('{') ? {} : parseYaml(lines);
  return root && isDeepStrictEqual(toData(root), { [key]: data }) ? lines : undefined;
}

function settingsIn(text: string): Field[] {
  const { root } = parseYaml(text);
  return root ? new Field(root, { path: '', text }).entries : [];
}

function isSettingsText(input: unknown): boolean {
  const settings = typeof input === 'string' ? settingsIn(input) : [];
  return settings.length > 0 && settings.every(typedLines);
}

const EXPECTED = 'expected a text of YAML `key: value` lines\nwrite `verbatim: |`, and the lines indented below it';

// There is no input when schema.json is made.
export const verbatimSchema: Schema = v.lazy((input) =>
  input === undefined ? v.string() : v.custom(isSettingsText, EXPECTED),
);

/** The settings in a target's `verbatim` option, which are written as they are typed there. */
export function verbatimSettings(options: Field): Settings {
  const given = options.get('verbatim');
  const settings = given ? settingsIn(given.text) : [];
  return Object.fromEntries(
    settings.map((field) => [field.key, { value: field.data, at: given?.at ?? options.at, typed: typedLines(field) }]),
  );
}
