import { type Located, type Range, type Span, textOf } from '../../base/source-file.js';
import { type AgentSpec, type Fragment, TARGET, type TreeNode } from '../../compiler/model.js';
import {
  callableOf,
  includedName,
  isLiveExpression,
  parseSnippet,
  recognize,
  type Syntax,
  TOOL_LIST,
  textLiteral,
} from '../../compiler/syntax.js';
import type { ProjectView } from '../workspace/project-view.js';
import { isFlag, typeOfName, valueNamesOf } from './declared.js';
import { agentsOf, type Groups } from './groups.js';
import { type AddMention, type Mention, spanOfName } from './mention.js';
import { follow, itemOf, loopVariable, type Place, partsOf } from './paths.js';

/** What the loops and `set` tags before a place have named. `block` is absent for `loop` itself. */
type Scope = Map<string, { readonly block?: string; readonly place: Place | undefined }>;
type NodeOf<Type> = Extract<TreeNode, { type: Type }>;

/** Where the mentions of a project go. */
export interface Indexing {
  readonly view: ProjectView;
  readonly groups: Groups;
  readonly add: AddMention;
}

/** Stops a cycle of includes. */
const beingIncluded = new Set<Fragment>();

class TextReader {
  readonly #fragment: Fragment;
  readonly #name: string;
  readonly #indexing: Indexing;
  readonly #view: ProjectView;
  readonly #agents: readonly AgentSpec[];
  readonly #values: ReadonlySet<string>;

  constructor(fragment: Fragment, name: string, agents: readonly AgentSpec[], indexing: Indexing) {
    this.#fragment = fragment;
    this.#name = name;
    this.#indexing = indexing;
    this.#view = indexing.view;
    this.#agents = agents;
    this.#values = valueNamesOf(indexing.view.manifest, agents);
  }

  /** `typed` is looked for within `range`. */
  #add(mention: Omit<Mention, 'at'>, range: Range, typed = mention.name): void {
    const at = spanOfName(typed, { source: this.#fragment.source, start: range.start, end: range.end });
    this.#indexing.add({ ...mention, at: this.#fragment.spanOf(at) });
  }

  #groupOf(path: string): string | undefined {
    const [root = ''] = path.split('.');
    return this.#indexing.groups.groupOf(root, this.#agents.find(({ placeholders }) => placeholders.has(root))?.name);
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

  #addName({ value: name, at }: Located<string>, scope: Scope): Place | undefined {
    const local = scope.get(name);
    if (local?.block) this.#add({ kind: 'item', name, owner: local.block, type: local.place?.type }, at);
    if (local) return local.place;
    if (isFlag(name, this.#view)) this.#add({ kind: 'flag', name }, at);
    else if (this.#values.has(name)) this.#add({ kind: 'value', name, group: this.#groupOf(name) }, at);
    return { path: name, type: typeOfName(name, this.#view.manifest, this.#agents) };
  }

  /** The texts that name a tool, a target or a flag's value. */
  #addChoices(op: string, a: Syntax, b: Syntax): void {
    const tool = op === 'in' && textOf(b.at) === TOOL_LIST ? textLiteral(a) : undefined;
    if (tool) this.#add({ kind: 'tool', name: tool.value }, tool.at);
    const [subject, other] = op === '==' && a.type === 'literal' ? [b, a] : [a, b];
    const owner = textOf(subject.at);
    for (const { value: name, at } of (other.type === 'applied' ? other.args : [other]).flatMap(
      (each) => textLiteral(each) ?? [],
    )) {
      if (owner === TARGET) this.#add({ kind: 'target', name }, at);
      else if (isFlag(owner, this.#view)) this.#add({ kind: 'choice', name, owner }, at);
    }
  }

  #addExpr(expr: Syntax | undefined, scope: Scope): Place | undefined {
    return (
      expr &&
      follow(expr, {
        name: (name) => this.#addName(name, scope),
        field: ({ value: name, at }, { path }, type) =>
          this.#add({ kind: 'field', name, owner: path, group: this.#groupOf(path), type }, at),
        applied: ({ op, opAt, at, args: [a, b] }) => {
          const callable = callableOf(op);
          if (callable && (callable.signature || callable.noun === 'filter'))
            this.#add({ kind: 'call', name: callable.op }, opAt, textOf(opAt));
          // A flag's name may hold `-` and `.`.
          if ((op === '-' || op === 'get') && isFlag(textOf(at), this.#view))
            this.#add({ kind: 'flag', name: textOf(at) }, at);
          if (a && b && (op === '==' || op === 'in')) this.#addChoices(op, a, b);
        },
      })
    );
  }

  #addPlaceholder(node: NodeOf<'placeholder'>, scope: Scope): void {
    const { name } = node;
    const isLocal = node.spelling === '{{NAME}}' && scope.has(name);
    if (!isLocal && this.#view.manifest.literal.has(name)) return;
    const known = isFlag(name, this.#view) ? new Set([name]) : this.#values;
    const kind = known.has(name) && recognize(node, { known, declared: known }).kind;
    if (isLocal || kind === 'placeholder' || kind === 'malformed')
      this.#addName({ value: name, at: node }, isLocal ? scope : new Map());
  }

  #addInclude(node: NodeOf<'include'>, scope: Scope): void {
    this.#addExpr(node.jinja?.expr, scope);
    const ref = node.path ? this.#view.find(includedName(this.#name, node)) : undefined;
    if (!ref) return;
    const inner = { source: node.source, start: node.start + '{file:'.length, end: node.end - 1 };
    const mention = { kind: 'file', name: ref.realPath, file: { ref, from: node.jinja ? '' : this.#name } } as const;
    if (node.jinja) this.#add(mention, node.jinja.expr.at, node.path);
    else this.#add(mention, inner, textOf(inner).trim());

    // The included file sees what has been named here.
    const file = scope.size ? this.#view.texts.get(ref.realPath) : undefined;
    if (!file || beingIncluded.has(file.fragment)) return;
    beingIncluded.add(file.fragment);
    const add: AddMention = (each) =>
      each.kind === 'item' || each.kind === 'field' ? this.#indexing.add(each) : undefined;
    new TextReader(file.fragment, file.ref.name, this.#agents, { ...this.#indexing, add }).visit(
      file.fragment.tree.children,
      new Map(scope),
    );
    beingIncluded.delete(file.fragment);
  }

  #declare(
    names: readonly Located<string>[],
    value: Place | undefined,
    blockOf: (name: string) => string,
    scope: Scope,
  ): void {
    const parts = partsOf(value, names.length);
    for (const [index, { value: name, at }] of names.entries()) {
      const [block, place] = [blockOf(name), parts[index]];
      this.#add({ kind: 'item', name, owner: block, isDeclaration: true, type: place?.type }, at);
      scope.set(name, { block, place });
    }
  }

  #visitFor(node: NodeOf<'for'>, scope: Scope): void {
    const { loop, tag, endTag, children } = node;
    const empty = children.filter((child) => child.type === 'empty');
    const inner = new Map(scope);
    const item = itemOf(this.#addExpr(loop?.list, scope));
    this.#addTags(node, [tag, ...empty.map((each) => each.tag), endTag]);
    this.#declare(loop?.names ?? [], item, () => this.#blockOf(node), inner);
    this.#addExpr(loop?.filter, inner);
    this.visit(children.slice(0, children.length - empty.length), inner.set('loop', { place: loopVariable(item) }));
    this.visit(empty, new Map(scope));
  }

  visit(nodes: readonly TreeNode[], scope: Scope): void {
    for (const node of nodes.filter((each) => !('isEscaped' in each && each.isEscaped))) {
      if (node.type === 'placeholder') this.#addPlaceholder(node, scope);
      else if (node.type === 'include') this.#addInclude(node, scope);
      else if (node.type === 'print') this.#addExpr(node.expr, scope);
      else if (node.type === 'foreign' && this.#runs(node, scope)) this.#addExpr(node.expr, scope);
      else if (node.type === 'if') this.#addTags(node, [...node.children.map(({ tag }) => tag), node.endTag]);
      else if (node.type === 'branch') this.#addExpr(node.test, scope);
      if (node.type === 'for') this.#visitFor(node, scope);
      else if ('children' in node) this.visit(node.children, scope);
      // A second `set` of a name gives the same name a new value.
      if (node.type === 'set')
        this.#declare(
          node.names,
          this.#addExpr(node.expr, scope),
          (name) => scope.get(name)?.block ?? this.#blockOf(node),
          scope,
        );
    }
  }

  #runs(node: NodeOf<'foreign'>, scope: Scope): boolean {
    const isDeclared = (name: string): boolean => this.#values.has(name) || isFlag(name, this.#view);
    return isLiveExpression(
      node,
      (name) => scope.has(name) || (isDeclared(name) && !this.#view.manifest.literal.has(name)),
    );
  }

  addToolsInCodeSpans(): void {
    const { source, bodyStart } = this.#fragment;
    const tools = new Set(this.#view.manifest.texts.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])));
    for (const { 0: span, 1: name = '', index } of tools.size ? source.text.matchAll(/`([\w-]+)`/g) : [])
      if (index >= bodyStart && tools.has(name))
        this.#add({ kind: 'tool', name }, { start: index, end: index + span.length });
  }
}

/** The names in a text's body. `name` is its file's, from `sources`. */
export function addMentionsInText(
  fragment: Fragment,
  name: string,
  indexing: Indexing,
  agents = agentsOf(fragment, indexing.view),
): void {
  const reader = new TextReader(fragment, name, agents, indexing);
  reader.visit(fragment.tree.children, new Map());
  reader.addToolsInCodeSpans();
}

/** The names in text that is part of a YAML or JSON file. It is read as typed, so that each offset is the file's. */
export function addMentionsInSetting(at: Span, indexing: Indexing, agent?: string): void {
  const spanOf = ({ start, end }: Range): Span => ({ source: at.source, start: at.start + start, end: at.start + end });
  const text = textOf(at);
  if (!/[{<]/.test(text)) return;
  const agents = indexing.view.manifest.agents.filter(({ name }) => agent === undefined || name === agent);
  addMentionsInText(parseSnippet(text, spanOf), '', indexing, agents);
}
