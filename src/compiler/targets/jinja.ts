import type { Report } from '../../source/diagnostic.js';
import type { Span } from '../../source/source-file.js';
import { suggest } from '../../source/suggest.js';
import type { Segment } from '../fold/segments.js';

const BLOCK_TAGS = ['if', 'for', 'macro', 'call', 'filter', 'with', 'block', 'autoescape'];
const INNER_TAGS = ['elif', 'else'];
const OTHER_TAGS = ['set', 'endset', 'raw', 'print', 'include', 'import', 'from', 'extends'];

/** Kimi's Jinja has `${` for `{{`. A raw block would lose whitespace, so each opener becomes a string. */
function escapeLiteral(text: string): string {
  return text.replace(/\$\{|\{[%#]/g, (opener) => `\${"${opener}"}`);
}

/** Literal runs are joined before they are escaped, since a value and its neighbour can form an opener. */
export function toJinja(segments: readonly Segment[]): string {
  let template = '';
  let literal = '';
  for (const { kind, text } of segments) {
    if (kind !== 'placeholder' && kind !== 'jinja') {
      literal += text;
      continue;
    }
    const escaped = escapeLiteral(literal);
    template += (kind === 'jinja' && escaped.endsWith('$') ? `${escaped.slice(0, -1)}\${"$"}` : escaped) + text;
    literal = '';
  }
  return template + escapeLiteral(literal);
}

interface Tag {
  readonly keyword: string;
  /** The variables that it may name. */
  readonly names: readonly string[];
  readonly at: Span;
}

export function tagsIn(segments: readonly Segment[]): Tag[] {
  return segments.flatMap((segment) => {
    if (segment.kind !== 'jinja' || !segment.text.startsWith('{%')) return [];
    const [keyword = '', ...names] = segment.text.replace(/"[^"]*"|'[^']*'|\.\w+/g, '').match(/[A-Za-z_]\w*/g) ?? [];
    return [{ keyword, names: keyword === 'raw' ? [] : names, at: segment.origin }];
  });
}

/** Finds what would stop the agent from starting: unpaired blocks, unknown tags and undefined upper-case names. */
export function checkTags(tags: readonly Tag[], variables: readonly string[], report: Report): void {
  const refuse = (at: Span, message: string, help: string): void =>
    report({ code: 'target-invalid', at, message, help });
  const defined = new Set(variables);
  const open: Tag[] = [];
  for (const tag of tags) {
    const { keyword, names, at } = tag;
    const closed = BLOCK_TAGS.find((block) => keyword === `end${block}`);
    if (BLOCK_TAGS.includes(keyword)) open.push(tag);
    else if (closed && open.at(-1)?.keyword === closed) open.pop();
    else if (closed || (INNER_TAGS.includes(keyword) && !open.length))
      refuse(at, `\`${keyword}\` has no block to go with`, 'open the block, or remove this tag');
    else if (![...INNER_TAGS, ...OTHER_TAGS].includes(keyword))
      refuse(at, `Jinja has no tag \`${keyword}\``, 'correct it, or remove `template: jinja`');

    if (keyword === 'set' || keyword === 'for' || names.some((name) => name === 'defined' || name === 'default')) {
      defined.add(names[keyword === 'if' && names[0] === 'not' ? 1 : 0] ?? '');
    }
    for (const name of names.filter((word) => /^[A-Z][A-Z0-9_]+$/.test(word) && !defined.has(word))) {
      refuse(at, `Kimi has no variable \`${name}\``, suggest(name, defined, 'declare it under `vars`'));
    }
  }
  for (const { keyword, at } of open) refuse(at, `this \`${keyword}\` is never closed`, `add \`{% end${keyword} %}\``);
}
