import type { Problem, Report } from '../../../base/diagnostic.js';
import { MAX_NESTING } from '../../../base/limits.js';
import type { Range, Span } from '../../../base/source-file.js';
import {
  type BranchNode,
  createNode,
  type ForNode,
  type IfNode,
  type OwnNode,
  type TreeNode,
} from '../../model/tree.js';
import type { Tag } from './parse-tag.js';

interface Open {
  readonly first: Tag;
  readonly branches: { readonly tag: Tag; readonly children: TreeNode[] }[];
}

function nodeOf({ first, branches }: Open, endTag: Range): IfNode | ForNode {
  const { source, start, loop } = first;
  const { end } = endTag;
  if (first.keyword === 'for')
    return createNode(source, {
      type: 'for',
      start,
      end,
      tag: first,
      endTag,
      loop,
      children: branches[0]?.children ?? [],
    });
  const children = branches.map(({ tag, children: body }, index): BranchNode => {
    const range = { start: tag.start, end: (branches[index + 1]?.tag ?? endTag).start };
    return createNode(source, { type: 'branch', ...range, tag, test: tag.test, children: body });
  });
  return createNode(source, { type: 'if', start, end, endTag, children });
}

/** Why a tag cannot continue or close the innermost open block. */
function whyUnpaired({ keyword }: Tag, open: Open | undefined): Pick<Problem, 'message' | 'help'> | undefined {
  const wanted = keyword === 'endfor' ? 'for' : 'if';
  if (!open)
    return {
      message: `this \`${keyword}\` has no \`${wanted}\` before it`,
      help: 'a tag closes in the file that opens it',
    };
  if (open.first.keyword === 'for' && keyword === 'else')
    return { message: 'a loop has no `else`', help: 'for an empty list, write `{% if not LIST %}` after the loop' };
  if (open.first.keyword !== wanted)
    return {
      message: `this \`${keyword}\` stands in an open \`${open.first.keyword}\``,
      help: `write \`{% end${open.first.keyword} %}\` first`,
    };
  if (open.branches.at(-1)?.tag.keyword === 'else' && keyword !== 'endif')
    return { message: `this \`${keyword}\` comes after the \`else\``, help: '`else` is the last branch' };
  return undefined;
}

function levelsOf({ branches }: Open): number {
  return branches.filter(({ tag }) => tag.keyword !== 'else').length;
}

export function nestedTooDeep(at: Span): Problem {
  const message = `branches and loops are nested over ${MAX_NESTING} deep, counting each \`elif\``;
  return { code: 'limit-exceeded', at, message, help: 'flatten them' };
}

/** Turns tags into `if` and `for` nodes that hold the nodes between them. */
export function pairTags(nodes: readonly (OwnNode | Tag)[], report: Report): TreeNode[] {
  const top: TreeNode[] = [];
  const stack: Open[] = [];
  const add = (node: TreeNode): void => void (stack.at(-1)?.branches.at(-1)?.children ?? top).push(node);
  const close = (endTag: Range): void => {
    const open = stack.pop();
    if (open) add(nodeOf(open, endTag));
  };
  for (const node of nodes) {
    if (node.type !== 'tag') add(node);
    else if (node.keyword === 'if' || node.keyword === 'for') {
      stack.push({ first: node, branches: [{ tag: node, children: [] }] });
    } else if (/^(?:elif|else|endif|endfor)$/.test(node.keyword)) {
      const open = stack.at(-1);
      const fault = whyUnpaired(node, open);
      const related = open && [{ at: open.first.marks, message: 'the block opens here' }];
      if (fault) report({ code: 'tag-invalid', at: node.marks, related, ...fault });
      if (node.keyword.startsWith('end')) close(node);
      else if (!fault) open?.branches.push({ tag: node, children: [] });
    }
    const deepens = node.type === 'tag' && ['if', 'elif', 'for'].includes(node.keyword);
    if (deepens && stack.reduce((depth, open) => depth + levelsOf(open), 0) > MAX_NESTING) {
      report(nestedTooDeep(node.marks));
      return [];
    }
  }
  for (const { first } of stack.toReversed()) {
    const help = `add \`{% end${first.keyword} %}\` in this file, outside any code`;
    report({ code: 'tag-invalid', at: first.marks, message: `this \`${first.keyword}\` is never closed`, help });
    close({ start: first.source.text.length, end: first.source.text.length });
  }
  return top;
}
