import { isMap, isPair, isScalar, parseDocument, visit } from 'yaml';
import { lineEndAt, lineStartAt, type Range } from '../../base/source-file.js';
import type { YamlPlace } from '../names/roles.js';

export interface YamlCursor extends Omit<YamlPlace, 'isFrontmatter'>, Range {
  /** The other keys of the map, for a key. */
  readonly siblings: readonly string[];
  readonly hasColon: boolean;
  /** After `- `, where a map may start as well as a value. */
  readonly startsItem: boolean;
}

const MARK = 'promptcCursor';

/** Puts a mark in place of the word at the cursor, and lets the parser, which goes on past errors, say where it is. */
export function yamlCursorAt(text: string, offset: number): YamlCursor | undefined {
  const lineStart = lineStartAt(text, offset);
  const start =
    offset - (/[^\s,:[\]{}"']*$/.exec(text.slice(Math.max(lineStart, offset - 500), offset))?.[0].length ?? 0);
  const restOfLine = text.slice(offset, lineEndAt(text, offset));
  const end = offset + (/^[^\s,:[\]{}"']*/.exec(restOfLine)?.[0].length ?? 0);
  const lead = text.slice(lineStart, start);
  if (lead.endsWith(':') || text.slice(start, end) === '-') return undefined;
  const hasColon = /^["']?\s*:/.test(restOfLine.slice(end - offset));
  const isAlone = !lead.trim() && !restOfLine.slice(end - offset).trim();

  const quote = /["']$/.exec(lead)?.[0] ?? '';
  const mark = isAlone ? `${MARK}:` : MARK + (restOfLine.includes(quote) ? '' : quote);
  let found: YamlCursor | undefined;
  visit(parseDocument(text.slice(0, start) + mark + text.slice(end), { uniqueKeys: false, prettyErrors: false }), {
    Scalar(position, { value }, ancestors) {
      if (typeof value !== 'string' || !value.includes(MARK)) return undefined;
      const isKey = position === 'key';
      const keyOf = (node: unknown): string[] => (isPair(node) && isScalar(node.key) ? [String(node.key.source)] : []);
      const map = ancestors.at(-2);
      found = {
        start,
        end,
        isKey,
        keys: (isKey ? ancestors.slice(0, -1) : ancestors).flatMap(keyOf),
        siblings: isKey && isMap(map) ? map.items.flatMap(keyOf) : [],
        hasColon,
        startsItem: /^\s*- +$/.test(lead),
      };
      return visit.BREAK;
    },
  });
  return found;
}
