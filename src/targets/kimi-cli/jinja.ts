import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import type { Segment } from '../../compiler/index.js';
import { namesInTag, type TagNames, withoutStrings } from './jinja-names.js';

const BLOCK_TAGS = ['if', 'for', 'macro', 'call', 'filter', 'with', 'block', 'autoescape', 'set'];
const BLOCKS_AROUND = new Map([
  ['elif', ['if']],
  ['else', ['if', 'for']],
]);
const OTHER_TAGS = ['set', 'raw', 'print', 'include', 'import', 'from', 'extends'];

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

interface Tag extends TagNames {
  readonly opensBlock: boolean;
  readonly at: Span;
}

export function tagsIn(segments: readonly Segment[]): Tag[] {
  return segments.flatMap((segment) => {
    if (segment.kind !== 'jinja' || !segment.text.startsWith('{%')) return [];
    const names = namesInTag(segment.text);
    // `set` takes a block only if it has no value of its own.
    const isAssignment = names.keyword === 'set' && /^[^|]*=/.test(withoutStrings(segment.text));
    return [{ ...names, opensBlock: BLOCK_TAGS.includes(names.keyword) && !isAssignment, at: segment.origin }];
  });
}

/** Finds what would stop the agent from starting: unpaired blocks, unknown tags and undefined names. */
export function checkTags(tags: readonly Tag[], variables: readonly string[], report: Report): void {
  const refuse = (at: Span, message: string, help: string): void =>
    report({ code: 'target-invalid', at, message, help });
  const defined = new Set([...variables, ...tags.flatMap(({ provides }) => provides)]);
  const open: Tag[] = [];
  for (const tag of tags) {
    const { keyword, reads, at } = tag;
    const closed = BLOCK_TAGS.find((block) => keyword === `end${block}`);
    const partners = closed ? [closed] : BLOCKS_AROUND.get(keyword);
    if (tag.opensBlock) open.push(tag);
    else if (partners && !partners.includes(open.at(-1)?.keyword ?? ''))
      refuse(at, `\`${keyword}\` has no block to go with`, 'open the block, or remove this tag');
    else if (closed) open.pop();
    else if (!partners && !OTHER_TAGS.includes(keyword))
      refuse(at, `Jinja has no tag \`${keyword}\``, 'correct it, or remove `template: jinja`');

    for (const name of reads.filter((word) => !defined.has(word))) {
      refuse(at, `Kimi has no variable \`${name}\``, suggest(name, defined, 'declare it under `vars`'));
    }
  }
  for (const { keyword, at } of open) refuse(at, `this \`${keyword}\` is never closed`, `add \`{% end${keyword} %}\``);
}
