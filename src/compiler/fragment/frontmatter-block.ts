import type { Range } from '../../source/source-file.js';
import { parseYaml } from '../yaml/parse.js';
import type { ParsedYaml, YamlNode } from '../yaml/tree.js';

export interface FrontmatterBlock {
  /** The YAML between the markers. */
  readonly yaml: Range;
  readonly opener: Range;
  /** Absent if the block is never closed. */
  readonly bodyStart: number | undefined;
}

export const OWN_KEYS = ['section', 'category', 'when', 'unless', 'literal', 'template'];

const OWN_KEY = new RegExp(`^(?:${OWN_KEYS.join('|')}):`);
const FAMILIAR_KEY = new RegExp(`^(?:${OWN_KEYS.join('|')}|name|description|title|globs|alwaysApply)[ \\t]*:`, 'i');
const KEY = /^(?:[\w.$-]+|"[^"]*"|'[^']*')[ \t]*:(?:[ \t]|$)/;
const CONTINUATION = /^(?:[ \t#\]}]|-(?: |$))/;

function firstEntryOf(lines: readonly string[]): string {
  return lines.find((line) => !line.startsWith('#'))?.trimStart() ?? '';
}

/** Prose can be valid YAML too, and what is taken for frontmatter never reaches the prompt. So a doubt means prose. */
function holdsSettings(lines: readonly string[], isAtTop: boolean): boolean {
  const first = firstEntryOf(lines);
  if (!first) return isAtTop && !lines.length;
  if (!KEY.test(first) && !FAMILIAR_KEY.test(first)) return false;
  const isLowerCase = (line: string): boolean => !/^[A-Z]/.test(line);
  if (lines[0]?.startsWith('##')) return lines.some((line) => OWN_KEY.test(line));
  if ([first, ...lines].some((line) => FAMILIAR_KEY.test(line) && isLowerCase(line))) return true;
  const isAllYaml = lines.every((line) => KEY.test(line) || CONTINUATION.test(line));
  const isSetting = (line: string): boolean => KEY.test(line) && (isLowerCase(line) || FAMILIAR_KEY.test(line));
  return isAtTop && !lines[0]?.startsWith('#') && isAllYaml && lines.some(isSetting);
}

/** Tells frontmatter from prose that happens to stand between two rules. */
export function findFrontmatter(text: string): FrontmatterBlock | undefined {
  const opening = /^([ \t\n]*\n)?---[ \t]*\n/.exec(text);
  if (!opening) return undefined;
  const openerStart = opening[1]?.length ?? 0;
  const opener = { start: openerStart, end: openerStart + 3 };
  const closer = /\n---[ \t]*(?:\n|$)/g;
  closer.lastIndex = opening[0].length - 1;
  const closing = closer.exec(text);
  const yaml = { start: opening[0].length, end: closing ? closing.index + 1 : text.length };
  const lines = text
    .slice(yaml.start, yaml.end)
    .split('\n')
    .filter((line) => line.trim());
  if (!closing) return FAMILIAR_KEY.test(firstEntryOf(lines)) ? { yaml, opener, bodyStart: undefined } : undefined;
  const isAtTop = openerStart === 0 && (!lines.length || text[yaml.start] !== '\n');
  return holdsSettings(lines, isAtTop) ? { yaml, opener, bodyStart: closer.lastIndex } : undefined;
}

/** The values that other tools accept and YAML does not, such as `globs: *.ts` or a colon in a description. */
function looseValues(yaml: string): Range[] {
  const values: Range[] = [];
  for (const entry of yaml.matchAll(/^([\w.-]+):[ \t]+(?=\S).*(?:\n[ \t].*)*|^[ \t]*- +(?=\*).*/gm)) {
    if (OWN_KEYS.includes(entry[1]?.toLowerCase() ?? '') || (entry[1] && parseYaml(entry[0]).root)) continue;
    const lead = /^[ \t]*(?:- +|[^:]*:[ \t]+)/.exec(entry[0])?.[0].length ?? 0;
    values.push({ start: entry.index + lead, end: entry.index + entry[0].trimEnd().length });
  }
  return values;
}

function withTexts(node: YamlNode, texts: ReadonlyMap<number, string>): YamlNode {
  if (node.kind === 'list') return { ...node, items: node.items.map((item) => withTexts(item, texts)) };
  if (node.kind === 'map')
    return { ...node, pairs: node.pairs.map(({ key, value }) => ({ key, value: withTexts(value, texts) })) };
  const text = texts.get(node.start);
  return text === undefined ? node : { ...node, value: text, text };
}

const MOST_LOOSE_LENGTH = 64 * 1024;

/** Strict YAML first. On a second try the loose values are masked, not quoted, so that every offset stays true. */
export function parseLooseYaml(yaml: string): ParsedYaml {
  const strict = parseYaml(yaml);
  if (strict.root || strict.flaws.some(({ code }) => code === 'limit-exceeded') || yaml.length > MOST_LOOSE_LENGTH)
    return strict;
  const texts = new Map<number, string>();
  let masked = '';
  for (const { start, end } of looseValues(yaml)) {
    texts.set(start, yaml.slice(start, end).replace(/\n[ \t]*/g, ' '));
    masked += yaml.slice(masked.length, start) + 'x'.repeat(end - start);
  }
  const { root, flaws } = parseYaml(masked + yaml.slice(masked.length));
  return { root: root && withTexts(root, texts), flaws };
}
