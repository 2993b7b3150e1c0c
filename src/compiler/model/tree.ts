import type { Position } from 'unist';
import { positionAt, type Range, type SourceFile, type Span } from '../../base/source-file.js';
import type { Spelling } from './spellings.js';

/** A unist node that is also a span of its file. */
interface Node<Type extends string> extends Span {
  readonly type: Type;
  readonly position: Position;
}

interface Parent<Type extends string> extends Node<Type> {
  readonly children: readonly TreeNode[];
}

interface Escapable {
  /** Whether it follows a backslash that starts a word. The node leaves the backslash out. */
  readonly isEscaped: boolean;
}

/** Something shaped like a placeholder. Whether it is one depends on the names that an agent knows. */
export interface PlaceholderNode extends Node<'placeholder'>, Escapable {
  readonly name: string;
  readonly spelling: Spelling;
  readonly isClosed: boolean;
  readonly isInCode: boolean;
  readonly startsWord: boolean;
}

export interface IncludeNode extends Node<'include'>, Escapable {
  readonly path: string;
}

/** promptc's own syntax: the places where the output may differ from the source. */
export type OwnNode = PlaceholderNode | IncludeNode | Node<'note'> | Node<'jinja'>;

export type BlockNode =
  | Parent<'paragraph'>
  | (Parent<'heading'> & { readonly depth: number })
  | (Parent<'code'> & { readonly isFenced: boolean });

export type TreeNode = BlockNode | OwnNode;

/**
 * A fragment's body. Text has no nodes, since output is sliced from the source. Lists and quotes have none either:
 * their blocks stand at the top. For the inline Markdown of a block, see `inlineNodesIn`.
 */
export interface RootNode extends Parent<'root'> {
  /** The marker of a fence that is still open at the end. */
  readonly openFence: Range | undefined;
}

class Positioned {
  readonly source: SourceFile;

  constructor(source: SourceFile) {
    this.source = source;
  }

  /** Lines and columns are worked out on demand, since most nodes are never reported. */
  get position(): Position {
    const { source, start, end } = this as unknown as Span;
    return {
      start: { ...positionAt(source, start), offset: start },
      end: { ...positionAt(source, end), offset: end },
    };
  }
}

export function createNode<Type extends string, Fields extends Range>(
  source: SourceFile,
  fields: Fields & { readonly type: Type },
): Fields & Node<Type> {
  return Object.assign(new Positioned(source), fields);
}

/** The nodes of one type below `parent`, in the order of the source. */
export function nodesOf<Type extends TreeNode['type']>(
  parent: { readonly children: readonly TreeNode[] },
  type: Type,
  found: Extract<TreeNode, { type: Type }>[] = [],
): Extract<TreeNode, { type: Type }>[] {
  for (const node of parent.children) {
    if (node.type === type) found.push(node as Extract<TreeNode, { type: Type }>);
    if ('children' in node) nodesOf(node, type, found);
  }
  return found;
}
