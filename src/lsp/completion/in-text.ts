import { posix } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import { lineEndAt, lineStartAt } from '../../base/source-file.js';
import { closerOf, SPELLINGS, TARGET } from '../../compiler/index.js';
import { fieldsOf } from '../names/declared.js';
import type { Cursor } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import { type Candidate, files, labelled, namesOf, type Offer, values } from './candidates.js';

// Text that is being typed does not parse yet, so this looks at the characters before the cursor.

interface Block {
  readonly keyword: string;
  readonly item: string | undefined;
  readonly list: string | undefined;
}

const BLOCK_TAG = /(?<!\\)\{%[-+]?\s*(?:(if)\b|(for)\s+(\w+)\s+in\s+(\w+)|end(?:if|for)\b)[^%]*%\}/g;
const OPEN_PLACEHOLDER = /(\{\{|<<|\$<|\$\{)[ \t]*([\w.]*)$/;
const OPEN_TAG = /(?<!\\)\{%[-+]?((?:(?!%\}).)*)$/;

function openBlocks({ source, offset }: Cursor): Block[] {
  const blocks: Block[] = [];
  for (const [, isIf, isFor, item, list] of source.text.slice(0, offset).matchAll(BLOCK_TAG)) {
    const keyword = isIf ?? isFor;
    if (keyword) blocks.push({ keyword, item, list });
    else blocks.pop();
  }
  return blocks;
}

/** `item` for a list of texts, and `item.field` for a list of records. */
function items(blocks: readonly Block[], { manifest }: ProjectView): Candidate[] {
  return blocks.flatMap(({ item, list }) => {
    if (!item || !list) return [];
    const fields = fieldsOf(list, manifest) ?? [];
    const labels = fields.length ? fields.map((field) => `${item}.${field}`) : [item];
    return labelled(labels, CompletionItemKind.Field, `of ${list}`);
  });
}

/** The innermost block's own keywords come first. */
function keywords(blocks: readonly Block[]): Candidate[] {
  const open = blocks.at(-1)?.keyword;
  const own = open === 'if' ? ['endif', 'else', 'elif'] : open ? ['endfor'] : [];
  return labelled([...own, 'if', 'for'], CompletionItemKind.Keyword);
}

function quoted(inner: string, view: ProjectView): Candidate[] {
  const owner = /([\w.-]+)\s*(?:[=!]=|(?:not\s+)?in\s*\[[^\]]*?)\s*["'][^"']*$/.exec(inner)?.[1];
  return namesOf({ kind: owner === undefined ? 'tool' : owner === TARGET ? 'target' : 'choice', owner }, view);
}

function inTag(inner: string, blocks: readonly Block[], view: ProjectView): Candidate[] {
  if (/^\s*\w*$/.test(inner)) return keywords(blocks);
  if (/^\s*for\s/.test(inner)) return /\sin\s+\w*$/.test(inner) ? values(view, 'lists') : [];
  if (!/^\s*(?:el)?if\b/.test(inner)) return [];
  if (/["']/.test(inner.replace(/"[^"]*"|'[^']*'/g, ''))) return quoted(inner, view);
  if (/\sin\s+\w*$/.test(inner)) return values(view, 'lists');
  if (/[\w"')\]]\s+\w*$/.test(inner) && !/\b(?:if|elif|not|and|or)\s+\w*$/.test(inner))
    return labelled(['and', 'or', 'in', 'is defined'], CompletionItemKind.Keyword);
  const inLoop = blocks.some(({ keyword }) => keyword === 'for') ? ['loop.first', 'loop.last'] : [];
  return [
    ...items(blocks, view),
    ...namesOf({ kind: 'flag' }, view),
    ...values(view, 'all'),
    ...labelled([...inLoop, TARGET, 'not'], CompletionItemKind.Keyword),
  ];
}

/** `name` is the file's, from `sources`. */
export function offerInText(cursor: Cursor, name: string, view: ProjectView): Offer | undefined {
  const { source, offset } = cursor;
  const before = source.text.slice(Math.max(lineStartAt(source.text, offset), offset - 500), offset);
  const after = source.text.slice(offset, lineEndAt(source.text, offset));
  const blocks = openBlocks(cursor);
  const tag = OPEN_TAG.exec(before)?.[1];
  const closes = (label: string): boolean => tag === undefined || /^(?:else|endif|endfor)$/.test(label);
  /** Replaces the word at the cursor, and adds what is missing of the closer. */
  const offer = (typed: string, candidates: readonly Candidate[], closer = '', word = /^[\w.-]*\w/): Offer => {
    const rest = word.exec(after)?.[0] ?? '';
    const next = after.slice(rest.length).trimStart();
    const missing = next.replace(/^[-+](?=%)/, '').startsWith(closer.trim())
      ? ''
      : next[0] === closer.at(-1)
        ? closer.slice(0, -1)
        : closer;
    return {
      start: offset - typed.length,
      end: offset + rest.length,
      candidates: candidates.map((candidate) => ({
        ...candidate,
        text: candidate.label + (closes(candidate.label) ? missing : ''),
      })),
    };
  };
  const lastWord = /(?:\w[\w.-]*)?$/.exec(before)?.[0] ?? '';

  const path = /\{file:[ \t]*([^{}]*)$/.exec(before)?.[1];
  if (path !== undefined) {
    const others = files(view, posix.dirname(name)).filter(({ label }) => label !== posix.basename(name));
    return offer(path, others, '}', /^[^\s{}]*(?=\})/);
  }
  if (tag !== undefined) return offer(lastWord, inTag(tag, blocks, view), ' %}');
  const [, opener, typed = ''] = OPEN_PLACEHOLDER.exec(before) ?? [];
  const spelling = opener && SPELLINGS.find((each) => each.startsWith(opener));
  if (spelling) {
    const candidates = [...(opener === '{{' ? items(blocks, view) : []), ...values(view, 'texts')];
    return offer(typed, candidates, closerOf(spelling), /^[\w.]*(?=\s*[}>])/);
  }
  if (/<!--\s*promptc:\s*allow\s[\w\s,-]*$/.test(before)) return offer(lastWord, namesOf({ kind: 'warning' }, view));
  const isInCodeSpan = /^[^`]*(?:`[^`]+`[^`]*)*`[\w-]*$/.test(before);
  return isInCodeSpan ? offer(lastWord, namesOf({ kind: 'tool' }, view), '`') : undefined;
}
