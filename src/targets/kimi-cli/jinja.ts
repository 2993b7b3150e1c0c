import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import { escapeMatches, type Segment } from '../../compiler/index.js';
import { namesInTag, type TagNames, withoutStrings } from './jinja-names.js';

const BLOCK_TAGS = ['if', 'for', 'macro', 'call', 'filter', 'with', 'block', 'autoescape', 'set'];
const BLOCKS_AROUND = new Map([
  ['elif', ['if']],
  ['else', ['if', 'for']],
]);
const OTHER_TAGS = ['set', 'raw', 'print', 'include', 'import', 'from', 'extends'];

const OPENER = /\$\{|\{[%#]/g;
/** A last `$` would form an opener with the brace of the tag that follows. */
const OPENER_BEFORE_TAG = /\$\{|\{[%#]|\$$/g;

/** Kimi's Jinja has `${` for `{{`. A raw block would lose whitespace, so each opener becomes a string. */
function asString(opener: string): string {
  return `\${"${opener}"}`;
}

export function toJinja(segments: readonly Segment[], at: Span): Segment[] {
  const runs: Segment[][] = [];
  let literalStart = 0;
  for (const [index, segment] of segments.entries()) {
    if (segment.kind !== 'placeholder' && segment.kind !== 'jinja' && segment.kind !== 'tag') continue;
    const openers = segment.kind === 'placeholder' ? OPENER : OPENER_BEFORE_TAG;
    runs.push(escapeMatches(segments.slice(literalStart, index), openers, asString, at), [segment]);
    literalStart = index + 1;
  }
  return [...runs, escapeMatches(segments.slice(literalStart), OPENER, asString, at)].flat();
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
