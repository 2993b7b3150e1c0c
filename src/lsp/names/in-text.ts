import { type Located, type Range, type Span, textOf } from '../../base/source-file.js';
import {
  type Fragment,
  includedName,
  parseSnippet,
  recognize,
  TARGET,
  type Test,
  TOOL_LIST,
  type TreeNode,
} from '../../compiler/index.js';
import type { ProjectView } from '../workspace/project-view.js';
import { isFlag, valueNamesOf } from './declared.js';
import { type AddMention, type Mention, spanOfName } from './mention.js';

/** The loops around a place, by their items' names. */
type Scope = ReadonlyMap<string, { readonly block: string; readonly list: string }>;

const valueNames = new WeakMap<ProjectView, ReadonlySet<string>>();

class TextReader {
  readonly #fragment: Fragment;
  readonly #name: string;
  readonly #view: ProjectView;
  readonly #emit: AddMention;
  readonly #values: ReadonlySet<string>;

  constructor(fragment: Fragment, name: string, view: ProjectView, emit: AddMention) {
    this.#fragment = fragment;
    this.#name = name;
    this.#view = view;
    this.#emit = emit;
    this.#values = valueNames.get(view) ?? valueNamesOf(view.manifest);
    valueNames.set(view, this.#values);
  }

  /** `typed` is looked for within `range`. */
  #add(mention: Omit<Mention, 'at'>, range: Range, typed = mention.name): void {
    const at = spanOfName(typed, { source: this.#fragment.source, start: range.start, end: range.end });
    this.#emit({ ...mention, at: this.#fragment.spanOf(at) });
  }

  #blockOf(node: Range): string {
    const { source, start } = this.#fragment.spanOf(node);
    return `${this.#view.realPathOf(source)}:${start}`;
  }

  #addTags(block: Range, tags: readonly Range[]): void {
    for (const [index, tag] of tags.entries()) {
      const keyword = /\w+/.exec(this.#fragment.source.text.slice(tag.start, tag.end))?.[0];
      const mention = { kind: 'tag', name: '', owner: this.#blockOf(block), isDeclaration: index === 0 } as const;
      if (keyword) this.#add(mention, tag, keyword);
    }
  }

  /** `item` or `item.field`, if a loop has such an item. */
  #addItem(name: string, field: string | undefined, range: Range, scope: Scope): boolean {
    const loop = scope.get(name);
    if (!loop) return false;
    this.#add({ kind: 'item', name, owner: loop.block }, range);
    const start = this.#fragment.source.text.indexOf('.', range.start);
    if (field) this.#add({ kind: 'field', name: field, owner: loop.list }, { start, end: range.end });
    return true;
  }

  #addTested({ value: name, at }: Located<string>, scope: Scope): void {
    const [head = '', field] = name.split('.');
    if (this.#addItem(head, field, at, scope)) return;
    if (isFlag(name, this.#view)) this.#add({ kind: 'flag', name }, at);
    else if (this.#values.has(name)) this.#add({ kind: 'value', name }, at);
  }

  #addTest(test: Test, scope: Scope): void {
    if (!('name' in test)) {
      for (const part of test.type === 'not' ? [test.test] : test.tests) this.#addTest(part, scope);
      return;
    }
    this.#addTested(test.name, scope);
    const owner = test.name.value;
    if (test.type === 'contains' && owner === TOOL_LIST)
      this.#add({ kind: 'tool', name: test.value.value }, test.value.at);
    for (const { value: name, at } of test.type === 'equals' ? test.values : []) {
      if (owner === TARGET) this.#add({ kind: 'target', name }, at);
      else if (isFlag(owner, this.#view)) this.#add({ kind: 'choice', name, owner }, at);
    }
  }

  #addPlaceholder(node: Extract<TreeNode, { type: 'placeholder' }>, scope: Scope): void {
    const { name } = node;
    if (node.spelling === '{{NAME}}' && this.#addItem(name, undefined, node, scope)) return;
    if (node.isClosed && isFlag(name, this.#view)) this.#add({ kind: 'flag', name }, node);
    if (!this.#values.has(name) || this.#view.manifest.literal.has(name)) return;
    const { kind } = recognize(node, { known: this.#values, declared: this.#values });
    if (kind === 'placeholder' || kind === 'malformed') this.#add({ kind: 'value', name }, node);
  }

  #addInclude(node: Extract<TreeNode, { type: 'include' }>): void {
    const ref = this.#view.find(includedName(this.#name, node));
    const inner = { source: node.source, start: node.start + '{file:'.length, end: node.end - 1 };
    if (ref)
      this.#add({ kind: 'file', name: ref.realPath, file: { ref, from: this.#name } }, inner, textOf(inner).trim());
  }

  visit(node: TreeNode, scope: Scope): void {
    if ('isEscaped' in node && node.isEscaped) return;
    let inner = scope;
    if (node.type === 'placeholder') this.#addPlaceholder(node, scope);
    else if (node.type === 'include') this.#addInclude(node);
    else if (node.type === 'field') this.#addItem(node.name, /^\.(\w+)/.exec(node.rest)?.[1], node, scope);
    else if (node.type === 'if') this.#addTags(node, [...node.children.map(({ tag }) => tag), node.endTag]);
    else if (node.type === 'branch' && node.test) this.#addTest(node.test, scope);
    else if (node.type === 'for' && node.loop) {
      const { item, list } = node.loop;
      const block = this.#blockOf(node);
      this.#addTags(node, [node.tag, node.endTag]);
      this.#addTested(list, scope);
      this.#add({ kind: 'item', name: item.value, owner: block, isDeclaration: true }, item.at);
      inner = new Map([...scope, [item.value, { block, list: list.value }]]);
    }
    if ('children' in node) for (const child of node.children) this.visit(child, inner);
    if (node.type === 'include' && scope.size) this.#visitIncluded(node, scope);
  }

  /** A file that is included in a loop sees the loop's item. */
  #visitIncluded(node: Extract<TreeNode, { type: 'include' }>, scope: Scope): void {
    const ref = this.#view.find(includedName(this.#name, node));
    const file = ref && this.#view.texts.get(ref.realPath);
    if (!file || beingIncluded.has(file.fragment)) return;
    beingIncluded.add(file.fragment);
    const reader = new TextReader(file.fragment, file.ref.name, this.#view, (mention) => {
      if (mention.kind === 'item' || mention.kind === 'field') this.#emit(mention);
    });
    for (const child of file.fragment.tree.children) reader.visit(child, scope);
    beingIncluded.delete(file.fragment);
  }

  addToolsInCodeSpans(): void {
    const { source, bodyStart } = this.#fragment;
    const { tools } = this.#view.manifest;
    for (const { 0: span, 1: name = '', index } of tools.size ? source.text.matchAll(/`([\w-]+)`/g) : [])
      if (index >= bodyStart && tools.has(name))
        this.#add({ kind: 'tool', name }, { start: index, end: index + span.length });
  }
}

/** Stops a cycle of includes. */
const beingIncluded = new Set<Fragment>();

/** The names in a text's body. `name` is its file's, from `sources`. */
export function addMentionsInText(fragment: Fragment, name: string, view: ProjectView, add: AddMention): void {
  const reader = new TextReader(fragment, name, view, add);
  for (const node of fragment.tree.children) reader.visit(node, new Map());
  reader.addToolsInCodeSpans();
}

/** The names in text that is part of a YAML or JSON file. It is read as typed, so that each offset is the file's. */
export function addMentionsInSetting(at: Span, view: ProjectView, add: AddMention): void {
  const spanOf = ({ start, end }: Range): Span => ({ source: at.source, start: at.start + start, end: at.start + end });
  const text = textOf(at);
  if (/[{<]/.test(text)) addMentionsInText(parseSnippet(text, spanOf), '', view, add);
}
