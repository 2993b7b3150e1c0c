import type { Position } from 'unist';
import { type Located, positionAt, type Range, type SourceFile, type Span } from '../../base/source-file.js';
import type { LoopSyntax, TagSyntax } from '../language/parse-tag.js';
import { namesIn, type Syntax } from '../language/syntax.js';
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
  /** Whether it stands in an indented code block, where it may be meant or only shown. */
  readonly isIndented: boolean;
  /** Present for Jinja's `include`. Its path starts at `sources`, and is empty here if `expr` is not plain text. */
  readonly jinja?: { readonly expr: Syntax; readonly isOptional: boolean };
}

/** `{{ … }}` in a Jinja template, or the tag `print`. The range includes the white space that goes with it. */
export interface PrintNode extends Node<'print'> {
  readonly marks: Range;
  readonly expr: Syntax;
}

/** It has `expr`, or else a body and an `endTag`. If it is faulty it has neither. */
export interface SetNode extends Parent<'set'> {
  readonly tag: Range;
  readonly endTag?: Range;
  readonly names: readonly Located<string>[];
  readonly expr?: Syntax | undefined;
}

/** Double braces that are no placeholder, or another engine's comment. It runs if it is an expression with a known name. */
export interface ForeignNode extends Node<'foreign'>, Escapable, Pick<TagSyntax, 'expr' | 'problem'> {
  readonly isInCode: boolean;
  readonly startsWord: boolean;
}

/** The `{%` of a tag that code makes text. */
export interface CodeTagNode extends Node<'codeTag'> {
  /** All of the tag. */
  readonly text: string;
}

/** promptc's own syntax, apart from logic. A `backslash` makes a tag or a comment text. */
export type OwnNode =
  PlaceholderNode | PrintNode | ForeignNode | IncludeNode | CodeTagNode | Node<'note'> | Node<'backslash'>;

/** A tag's range includes the white space that goes with it. */
export interface BranchNode extends Parent<'branch'> {
  readonly tag: Range;
  /** Absent for `else`, and if the tag is faulty. */
  readonly test: Syntax | undefined;
}

export interface IfNode extends Node<'if'> {
  readonly children: readonly BranchNode[];
  readonly endTag: Range;
}

export interface ForNode extends Parent<'for'> {
  readonly tag: Range;
  readonly endTag: Range;
  /** Absent if the tag is faulty. */
  readonly loop: LoopSyntax | undefined;
}

/** The `else` of a loop, which is one of its children. */
export interface EmptyNode extends Parent<'empty'> {
  readonly tag: Range;
}

export type BlockNode =
  | Parent<'paragraph'>
  | (Parent<'heading'> & { readonly depth: number })
  | (Parent<'code'> & { readonly isFenced: boolean });

export type TreeNode = BlockNode | OwnNode | IfNode | BranchNode | ForNode | EmptyNode | SetNode;

/**
 * A fragment's body. Text has no nodes, since output is sliced from the source. Lists and quotes have none either:
 * their blocks stand at the top. For the inline Markdown of a block, see `inlineNodesIn`.
 */
export interface RootNode extends Parent<'root'> {
  /** The marker of a fence that is still open at the end. */
  readonly openFence: Range | undefined;
}

class Positioned {
  declare readonly source: SourceFile;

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
    if ('children' in node && node.children.length) nodesOf(node, type, found);
  }
  return found;
}

/** The expressions that a node holds itself. */
export function exprsOf(node: TreeNode): Syntax[] {
  if (node.type === 'for') return [node.loop?.list ?? [], node.loop?.filter ?? []].flat();
  if (node.type === 'include') return node.jinja ? [node.jinja.expr] : [];
  const expr = node.type === 'branch' ? node.test : 'expr' in node && node.expr;
  return expr ? [expr] : [];
}

/** Every node below `parent`, in the order of the source. */
export function allNodesOf(parent: { readonly children: readonly TreeNode[] }, found: TreeNode[] = []): TreeNode[] {
  for (const node of parent.children) {
    found.push(node);
    if ('children' in node) allNodesOf(node, found);
  }
  return found;
}

/** The names that a text's tags and expressions read. */
export function namesInTags(tree: RootNode): string[] {
  return allNodesOf(tree)
    .flatMap(exprsOf)
    .flatMap((expr) => [...namesIn(expr).map(({ name }) => name), ...wordsIn(expr)]);
}

/** A flag's name may hold `-` and `.`, which are operators too. */
function wordsIn({ at }: Syntax): string[] {
  return at.source.text.slice(at.start, at.end).match(/\w+[.-][\w.-]+/g) ?? [];
}
