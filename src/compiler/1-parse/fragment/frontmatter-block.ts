import type { Report } from '../../../base/diagnostic.js';
import { findMarkedBlock } from '../../../base/markdown/frontmatter.js';
import type { Range, SourceFile } from '../../../base/source-file.js';
import { parseYaml } from '../../../base/yaml/parse.js';
import type { ParsedYaml, YamlNode } from '../../../base/yaml/tree.js';

interface FrontmatterBlock {
  /** The YAML between the markers. */
  readonly yaml: Range;
  readonly opener: Range;
  /** Or else why the block is not read. */
  readonly bodyStart: number | 'unclosed' | 'doubtful';
}

export const OWN_KEYS = ['section', 'category', 'when', 'unless', 'literal'];

const OWN_KEY = new RegExp(`^(?:${OWN_KEYS.join('|')})[ \\t]*:`, 'i');
const FAMILIAR_KEY = new RegExp(`^(?:${OWN_KEYS.join('|')}|name|description|title|globs|alwaysApply)[ \\t]*:`, 'i');
const KEY = /^(?:(?:[\w.$-]+|"[^"]*"|'[^']*')[ \t]*:(?:[ \t]|$)|[a-z][\w-]*(?: [\w-]+){0,2}:(?!\/))/;
const CONTINUATION = /^(?:[ \t#\]}]|-(?: |$))/;
const OPENS_WITH_HEADING = /^\s*#+ .*\n[ \t]*\n/;

function linesOf(yaml: string): string[] {
  return yaml.split('\n').filter((line) => line.trim());
}

function firstEntryOf(lines: readonly string[]): string {
  return lines.find((line) => !line.startsWith('#'))?.trimStart() ?? '';
}

/**
 * Prose can be valid YAML too. Taken for frontmatter it would never reach the model, and frontmatter taken for prose
 * would, with its conditions unread. So what could be either is kept, and reported.
 */
function kindOf(yaml: string, isAtTop: boolean): 'settings' | 'doubtful' | 'prose' {
  const lines = linesOf(yaml);
  if (!lines.length) return isAtTop ? 'settings' : 'prose';
  const first = firstEntryOf(lines);
  const isLowerCase = (line: string): boolean => !/^[A-Z]/.test(line);
  const hasLowerCase = (key: RegExp): boolean => [first, ...lines].some((line) => key.test(line) && isLowerCase(line));
  const startsWithKey = KEY.test(first) || FAMILIAR_KEY.test(first);
  const isAllYaml = startsWithKey && lines.every((line) => KEY.test(line) || CONTINUATION.test(line));
  const hasHeading = OPENS_WITH_HEADING.test(yaml);
  if (isAllYaml && lines.some((line) => OWN_KEY.test(line))) return 'settings';
  if (startsWithKey && !hasHeading && hasLowerCase(FAMILIAR_KEY)) return 'settings';
  if (!isAllYaml || !(hasLowerCase(KEY) || lines.some((line) => FAMILIAR_KEY.test(line))))
    return hasLowerCase(OWN_KEY) ? 'doubtful' : 'prose';
  return isAtTop && !hasHeading && !/^[ \t]*\n/.test(yaml) ? 'settings' : 'doubtful';
}

/** Tells frontmatter from prose that happens to stand between two rules. */
export function findFrontmatter(text: string): FrontmatterBlock | undefined {
  const block = findMarkedBlock(text);
  if (!block) return undefined;
  const { opener, yaml, end } = block;
  const inner = text.slice(yaml.start, yaml.end);
  if (end === undefined)
    return FAMILIAR_KEY.test(firstEntryOf(linesOf(inner))) ? { yaml, opener, bodyStart: 'unclosed' } : undefined;
  const isAtTop = opener.start === 0;
  // YAML ends at `...`, as Pandoc's frontmatter does, so a later `---` is a rule in the body.
  const dots = /\n\.\.\.[ \t]*\n(?=\s*\S)/.exec(text.slice(0, yaml.end));
  if (dots && kindOf(text.slice(yaml.start, dots.index + 1), isAtTop) === 'settings')
    return { yaml: { start: yaml.start, end: dots.index + 1 }, opener, bodyStart: dots.index + dots[0].length };
  const kind = kindOf(inner, isAtTop);
  return kind === 'prose' ? undefined : { yaml, opener, bodyStart: kind === 'doubtful' ? kind : end };
}

/** Blank lines stand in for the opening marker, so that offsets count in the file. */
export function paddedYaml(text: string, { yaml }: FrontmatterBlock): string {
  return '\n'.repeat(yaml.start) + text.slice(yaml.start, yaml.end);
}

/** Reports a block that is not taken as frontmatter. */
export function reportUnreadBlock(source: SourceFile, { opener, bodyStart }: FrontmatterBlock, report: Report): void {
  const at = { source, ...opener };
  if (bodyStart === 'unclosed') {
    report({
      code: 'frontmatter-invalid',
      at,
      message: 'this frontmatter is never closed',
      help: 'end it with a `---` line',
    });
  } else if (bodyStart === 'doubtful') {
    report({
      code: 'frontmatter-ambiguous',
      at,
      message: 'this block could be frontmatter or prose, so its keys would reach the model unread',
      help: 'for frontmatter, put `---` on line 1 and a key on line 2; for prose, put two more `---` lines above it',
    });
  }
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
  if (strict.root || strict.problems.some(({ code }) => code === 'limit-exceeded') || yaml.length > MOST_LOOSE_LENGTH)
    return strict;
  const texts = new Map<number, string>();
  let masked = '';
  for (const { start, end } of looseValues(yaml)) {
    texts.set(start, yaml.slice(start, end).replace(/\n[ \t]*/g, ' '));
    masked += yaml.slice(masked.length, start) + 'x'.repeat(end - start);
  }
  const { root, problems } = parseYaml(masked + yaml.slice(masked.length));
  return { root: root && withTexts(root, texts), problems };
}
