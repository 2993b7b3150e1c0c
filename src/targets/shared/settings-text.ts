import { Document, Scalar, visit } from 'yaml';
import type { Located, Span } from '../../base/source-file.js';
import { generated, type Segment, type TargetContext } from '../../compiler/model.js';

/** A value for the runtime, and where the manifest gives it. */
export interface Setting<Value = unknown> extends Located<Value> {
  /** The manifest does not give it, so `at` is only what it follows from. */
  readonly isDefault?: boolean;
  /** Of a map whose entries come from different places. */
  readonly entries?: Settings;
  /** Its lines, key included, if they are to be written exactly so. */
  readonly typed?: string | undefined;
}

export type Settings = Readonly<Record<string, Setting>>;

export function byDefault<Value>(value: Value, at: Span): Setting<Value> {
  return { value, at, isDefault: true };
}

function valuesOf(settings: Settings): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).map(([key, { value }]) => [key, value]));
}

export function mapOfSettings(entries: Settings, at: Span): Setting {
  return { value: valuesOf(entries), at, entries };
}

// Line breaks to YAML 1.1, characters that its parsers refuse, and `---`, at which some readers end frontmatter.
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;

/** YAML that means the same to 1.1 and 1.2 parsers, with each scalar on one line. */
export function yamlText(settings: unknown): string {
  const document = new Document(settings, { version: '1.1', compat: 'core', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node): void {
      const { value } = node;
      if (typeof value !== 'string') return;
      if (/[\n\t]|^(?:=|<<)$/.test(value) || value.search(UNSAFE) !== -1) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, directives: false })
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function settingSegment(text: string, key: readonly string[], { at, isDefault = false }: Setting): Segment {
  return { kind: 'setting', text, origin: at, key, isDefault };
}

/** Each scalar is on one line, so a setting starts at each line with the map's indent, but for a long key's `: `. */
function splitSettings(yaml: string, settings: Settings, path: readonly string[]): Segment[] {
  const texts = yaml.split(new RegExp(`(?<=\\n)(?= {${2 * path.length}}(?! |: ).)`));
  return Object.entries(settings).flatMap(([name, setting], index) => {
    const typed = setting.typed?.replace(/^(?=.)/gm, '  '.repeat(path.length));
    const [text, key] = [typed ?? texts[index] ?? '', [...path, name]];
    const keyLineEnd = text.indexOf('\n') + 1;
    if (!setting.entries || keyLineEnd === text.length) return settingSegment(text, key, setting);
    return [
      generated(text.slice(0, keyLineEnd), setting.at),
      ...splitSettings(text.slice(keyLineEnd), setting.entries, key),
    ];
  });
}

/** Settings as YAML, with one segment for the lines of each. No settings give no text. */
export function yamlSegments(settings: Settings): Segment[] {
  return splitSettings(yamlText(valuesOf(settings)), settings, []);
}

export function withFrontmatter(frontmatter: readonly Segment[], { options, prompt }: TargetContext): Segment[] {
  const fence = generated('---\n', options.keyAt);
  const isPadded = /^[^\n]/.test(prompt.text);
  return [fence, ...frontmatter, fence, ...(isPadded ? [generated('\n', options.keyAt)] : []), ...prompt.segments];
}

/** For a file that needs no frontmatter. An empty block keeps a prompt that starts with `---` from being taken for one. */
export function withOptionalFrontmatter(frontmatter: readonly Segment[], context: TargetContext): readonly Segment[] {
  const { text, segments } = context.prompt;
  return frontmatter.length || text.startsWith('---') ? withFrontmatter(frontmatter, context) : segments;
}
