import type { Position } from 'unist';
import { type Located, positionAt, type Range, type SourceFile, type Span } from '../../base/source-file.js';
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
}

/** `{{name.field}}`, or anything else that goes on after the name. It means something only in a loop over `name`. */
export interface FieldNode extends Node<'field'>, Escapable {
  readonly name: string;
  /** What follows the name, as in `.path` or `| upper`. */
  readonly rest: string;
  readonly isInCode: boolean;
  readonly startsWord: boolean;
}

/** Double braces that are no placeholder, or another engine's comment. Nothing runs it. */
export interface ForeignNode extends Node<'foreign'>, Escapable {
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
  | PlaceholderNode
  | FieldNode
  | ForeignNode
  | IncludeNode
  | CodeTagNode
  | Node<'note'>
  | Node<'jinja'>
  | Node<'backslash'>;

/** The test of an `if` or an `elif`. A name may have a field, as in `skill.path`. */
export type Test =
  | { readonly type: 'not'; readonly test: Test }
  | { readonly type: 'and' | 'or'; readonly tests: readonly Test[] }
  | { readonly type: 'truthy' | 'defined'; readonly name: Located<string> }
  | { readonly type: 'equals'; readonly name: Located<string>; readonly values: readonly Located<string>[] }
  | { readonly type: 'contains'; readonly name: Located<string>; readonly value: Located<string> };

/** A tag's range includes the white space that goes with it. */
export interface BranchNode extends Parent<'branch'> {
  readonly tag: Range;
  /** Absent for `else`, and if the tag is faulty. */
  readonly test: Test | undefined;
}

export interface IfNode extends Node<'if'> {
  readonly children: readonly BranchNode[];
  readonly endTag: Range;
}

export interface ForNode extends Parent<'for'> {
  readonly tag: Range;
  readonly endTag: Range;
  /** Absent if the tag is faulty. */
  readonly loop: { readonly item: Located<string>; readonly list: Located<string> } | undefined;
}

export type BlockNode =
  | Parent<'paragraph'>
  | (Parent<'heading'> & { readonly depth: number })
  | (Parent<'code'> & { readonly isFenced: boolean });

export type TreeNode = BlockNode | OwnNode | IfNode | BranchNode | ForNode;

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

/** Paragraphs are most of a tree, and a constructor makes them faster than `createNode` does. */
export class Paragraph extends Positioned implements Parent<'paragraph'> {
  declare readonly type: 'paragraph';
  declare readonly start: number;
  declare readonly end: number;
  declare readonly children: TreeNode[];

  constructor(source: SourceFile, { start, end }: Range) {
    super(source);
    this.type = 'paragraph';
    this.start = start;
    this.end = end;
    this.children = [];
  }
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

/** The names that a test reads. */
export function namesInTest(test: Test): Located<string>[] {
  if ('name' in test) return [test.name];
  return test.type === 'not' ? namesInTest(test.test) : test.tests.flatMap(namesInTest);
}

/** The names that a text's tags read, in tests and as lists. */
export function namesInTags(tree: RootNode): Located<string>[] {
  return [
    ...nodesOf(tree, 'branch').flatMap(({ test }) => (test ? namesInTest(test) : [])),
    ...nodesOf(tree, 'for').flatMap(({ loop }) => loop?.list ?? []),
  ];
}
