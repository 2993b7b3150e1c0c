import type { Problem, Report } from '../../../base/diagnostic.js';
import { MAX_NESTING } from '../../../base/limits.js';
import type { Range, Span } from '../../../base/source-file.js';
import { textLiteral } from '../../language/syntax.js';
import { type BranchNode, createNode, type OwnNode, type TreeNode } from '../../model/tree.js';
import type { Tag } from './tags.js';

interface Open {
  readonly first: Tag;
  readonly branches: { readonly tag: Tag; readonly children: TreeNode[] }[];
}

function blockNodeOf({ first, branches }: Open, endTag: Range): TreeNode {
  const { source, start, loop, names = [] } = first;
  const range = { start, end: endTag.end };
  const [{ children: body = [] } = {}, otherwise] = branches;
  if (first.keyword === 'set')
    return createNode(source, { type: 'set', ...range, tag: first, endTag, names, children: body });
  if (first.keyword === 'for') {
    const empty =
      otherwise && createNode(source, { type: 'empty', start: otherwise.tag.start, end: endTag.start, ...otherwise });
    return createNode(source, {
      type: 'for',
      ...range,
      tag: first,
      endTag,
      loop,
      children: empty ? [...body, empty] : body,
    });
  }
  const children = branches.map(({ tag, children: own }, index): BranchNode => {
    const { start: end } = branches[index + 1]?.tag ?? endTag;
    return createNode(source, { type: 'branch', start: tag.start, end, tag, test: tag.expr, children: own });
  });
  return createNode(source, { type: 'if', ...range, endTag, children });
}

/** The node of a tag that needs no partner. One that is faulty, or only marks raw text, is left out like a note. */
function singleNodeOf(tag: Tag): TreeNode {
  const { source, start, end, keyword, marks, expr, names = [], isOptional = false } = tag;
  if (keyword === 'set') return createNode(source, { type: 'set', start, end, tag, names, expr, children: [] });
  if (keyword === 'print' && expr) return createNode(source, { type: 'print', start, end, marks, expr });
  if (keyword !== 'include' || !expr) return createNode(source, { type: 'note', start, end });
  const path = textLiteral(expr)?.value ?? '';
  return createNode(source, {
    type: 'include',
    start,
    end,
    path,
    isEscaped: false,
    isIndented: false,
    jinja: { expr, isOptional },
  });
}

/** Why a tag cannot continue or close the innermost open block. */
function whyUnpaired({ keyword }: Tag, open: Open | undefined): Pick<Problem, 'message' | 'help'> | undefined {
  const wanted = keyword.startsWith('end') ? keyword.slice(3) : 'if';
  if (!open)
    return {
      message: `this \`${keyword}\` has no \`${wanted}\` before it`,
      help: 'a tag closes in the file that opens it',
    };
  if (open.first.keyword !== wanted && !(open.first.keyword === 'for' && keyword === 'else'))
    return {
      message: `this \`${keyword}\` stands in an open \`${open.first.keyword}\``,
      help: `write \`{% end${open.first.keyword} %}\` first`,
    };
  if (open.branches.at(-1)?.tag.keyword === 'else' && !keyword.startsWith('end'))
    return { message: `this \`${keyword}\` comes after the \`else\``, help: '`else` is the last branch' };
  return undefined;
}

function levelsOf({ branches }: Open): number {
  return branches.filter(({ tag }) => tag.keyword !== 'else').length;
}

function opensBlock({ keyword, expr, problem }: Tag): boolean {
  return keyword === 'if' || keyword === 'for' || (keyword === 'set' && !expr && !problem);
}

export function nestedTooDeep(at: Span): Problem {
  const message = `branches and loops are nested over ${MAX_NESTING} deep, counting each \`elif\``;
  return { code: 'limit-exceeded', at, message, help: 'flatten them' };
}

/** Turns tags into nodes that hold the nodes between them, and reports the faulty ones. */
export function pairTags(nodes: readonly (OwnNode | Tag)[], report: Report): TreeNode[] {
  const top: TreeNode[] = [];
  const stack: Open[] = [];
  /** The closing tags of the blocks that promptc could not open. They need no message of their own. */
  const excused = new Set<string>();
  const add = (node: TreeNode): void => void (stack.at(-1)?.branches.at(-1)?.children ?? top).push(node);
  const close = (endTag: Range): void => {
    const open = stack.pop();
    if (open) add(blockNodeOf(open, endTag));
  };
  const carryOn = (tag: Tag): void => {
    const open = stack.at(-1);
    const fault = whyUnpaired(tag, open);
    const related = open && [{ at: open.first.marks, message: 'the block opens here' }];
    if (fault) report({ code: 'tag-invalid', at: tag.marks, related, ...fault });
    if (tag.keyword.startsWith('end')) close(tag);
    else if (!fault) open?.branches.push({ tag, children: [] });
  };
  for (const node of nodes) {
    if (node.type !== 'tag') {
      add(node);
      continue;
    }
    const isExcused = excused.has(node.keyword) && `end${stack.at(-1)?.first.keyword}` !== node.keyword;
    if (node.problem && !isExcused) report(node.problem);
    if (opensBlock(node)) stack.push({ first: node, branches: [{ tag: node, children: [] }] });
    else if (/^(?:elif|else|endif|endfor|endset)$/.test(node.keyword) && !isExcused) carryOn(node);
    else {
      if (node.problem) excused.add(`end${node.keyword}`);
      add(singleNodeOf(node));
    }
    if (stack.reduce((depth, open) => depth + levelsOf(open), 0) > MAX_NESTING) {
      report(nestedTooDeep(node.marks));
      return [];
    }
  }
  for (const { first } of stack.toReversed()) {
    const help = `add \`{% end${first.keyword} %}\` in this file`;
    report({ code: 'tag-invalid', at: first.marks, message: `this \`${first.keyword}\` is never closed`, help });
    close({ start: first.source.text.length, end: first.source.text.length });
  }
  return top;
}
