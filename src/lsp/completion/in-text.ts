import { posix } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import { lineEndAt, lineStartAt } from '../../base/source-file.js';
import { closerOf, SPELLINGS } from '../../compiler/model.js';
import { agentsOf } from '../names/groups.js';
import type { Cursor } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import { type Candidate, files, labelled, namesOf, type Offer, values } from './candidates.js';
import { CHAIN, Surroundings } from './in-expression.js';

const OPEN_PLACEHOLDER = /(<<|\$<|\$\{)[ \t]*(\w*)$/;
const OPEN_PRINT = /\{\{-?((?:(?!\}\}|\{\{).)*)$/;
const OPEN_TAG = /(?<!\\)\{%[-+]?((?:(?!%\}).)*)$/;

/** The innermost block's own keywords come first. */
function keywords({ blocks }: Surroundings, isJinja: boolean): Candidate[] {
  const open = blocks.at(-1);
  const own = open === 'if' ? ['endif', 'else', 'elif'] : open ? ['endfor', 'else'] : [];
  return labelled([...own, 'if', 'for', 'set', ...(isJinja ? ['include', 'raw'] : [])], CompletionItemKind.Keyword);
}

function inTag(inner: string, surroundings: Surroundings, isJinja: boolean): Candidate[] {
  if (/^\s*\w*$/.test(inner)) return keywords(surroundings, isJinja);
  const [, isLoop, expression] = /^\s*(?:(for)\s.*?\sin\s|(?:if|elif|print)\b|set\s[^=]*=)(.*)$/.exec(inner) ?? [];
  return expression === undefined ? [] : surroundings.candidates(expression, isLoop ? 'lists' : 'all');
}

/** `name` is the file's, from `sources`. */
export function offerInText(cursor: Cursor, name: string, view: ProjectView): Offer | undefined {
  const { source, offset } = cursor;
  const before = source.text.slice(Math.max(lineStartAt(source.text, offset), offset - 500), offset);
  const after = source.text.slice(offset, lineEndAt(source.text, offset));
  const agents = agentsOf(view.texts.get(cursor.realPath)?.fragment, view);
  const isJinja = view.isTemplate(cursor.realPath);
  const surroundings = (): Surroundings => new Surroundings(cursor, agents, view);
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
  const lastWord = CHAIN.exec(before)?.[0] ?? '';

  const path = /\{file:[ \t]*([^{}]*)$/.exec(before)?.[1];
  if (path !== undefined && !isJinja) {
    const others = files(view, posix.dirname(name)).filter(({ label }) => label !== posix.basename(name));
    return offer(path, others, '}', /^[^\s{}]*(?=\})/);
  }
  const included = isJinja ? /^\s*include\s+["']([^"']*)$/.exec(tag ?? '')?.[1] : undefined;
  if (included !== undefined)
    return offer(
      included,
      files(view).filter(({ label }) => label !== name),
      '',
      /^[^\s"']*/,
    );
  if (tag !== undefined) return offer(lastWord, inTag(tag, surroundings(), isJinja), ' %}');
  const printed = OPEN_PRINT.exec(before)?.[1];
  if (printed !== undefined) {
    // An expression that goes on after the cursor is closed there.
    const closer = /^[^{}]*\}\}/.test(after) ? '' : '}}';
    return offer(
      lastWord,
      surroundings().candidates(printed, isJinja ? 'all' : 'texts'),
      closer,
      /^[\w.]*(?=[^{}]*\})/,
    );
  }
  const [, opener, typed = ''] = OPEN_PLACEHOLDER.exec(before) ?? [];
  const spelling = opener && !isJinja && SPELLINGS.find((each) => each.startsWith(opener));
  if (spelling) return offer(typed, values(view, 'texts', agents), closerOf(spelling), /^[\w.]*(?=\s*[}>])/);
  if (/<!--\s*promptc:\s*allow\s[\w\s,-]*$/.test(before)) return offer(lastWord, namesOf({ kind: 'warning' }, view));
  const isInCodeSpan = /^[^`]*(?:`[^`]+`[^`]*)*`[\w-]*$/.test(before);
  return isInCodeSpan ? offer(lastWord, namesOf({ kind: 'tool' }, view), '`') : undefined;
}
