// Works out the types of a template's values from how it uses them.
import { remembered } from '../../base/collections.js';
import type { Located } from '../../base/source-file.js';
import type { TreeNode } from '../../compiler/model.js';
import { callableOf, FILTERS_LEFT_OUT, isOwnMethod, type Syntax, textLiteral } from '../../compiler/syntax.js';
import { listOf, Shape } from './shape.js';

/** All the values that an expression may stand for. */
type Values = Shape[];
type Scope = Map<string, Values>;
type Applied = Extract<Syntax, { type: 'applied' }>;

const KEEP_THE_ITEMS = /^\|(?:list|sort|reverse|unique|select|reject|selectattr|rejectattr)$/;
const GIVE_ONE_ITEM = /^\|(?:first|last|min|max)$/;
const ON_NUMBERS = /^(?:-|\/\/?|\*\*|negative|range|\|abs|\|round|is (?:odd|even|divisibleby))$/;

function numberIn(syntax: Syntax | undefined): number | undefined {
  if (syntax?.type === 'literal') return typeof syntax.value === 'number' ? syntax.value : undefined;
  const number = syntax?.type === 'applied' && syntax.op === 'negative' ? numberIn(syntax.args[0]) : undefined;
  return number === undefined ? undefined : -number;
}

function mark(values: Values, change: (shape: Shape) => void): Values {
  values.forEach(change);
  return values;
}

const tested = (values: Values): Values => mark(values, (shape) => Object.assign(shape, { isTested: true }));
const ofKind = (values: Values, kind: 'map' | 'number' | 'string'): Values =>
  mark(values, ({ kinds }) => kinds.add(kind));

export class Inference {
  /** By name, the values that the template must be given. */
  readonly values = new Map<string, Shape>();
  /** The filters that Jinja does not have. */
  readonly filters = new Set<string>();
  /** The calls of methods of the application's own objects. */
  readonly methods: Located<string>[] = [];
  /** For each test around the current place, the values that it asks about. */
  readonly #guards: Values[] = [];
  readonly #include: (path: string, visit: (nodes: readonly TreeNode[]) => void) => void;

  /** `include` hands the nodes of an included template to `visit`. */
  constructor(include: (path: string, visit: (nodes: readonly TreeNode[]) => void) => void) {
    this.#include = include;
  }

  #guarded<Result>(guard: Values, work: () => Result): Result {
    this.#guards.push(guard);
    const result = work();
    this.#guards.pop();
    return result;
  }

  #field(holders: Values, name: string): Values {
    return holders.flatMap((holder) => {
      if (holder.values && holder.values[0]?.parent !== holder) return holder.values;
      const field = holder.field(name);
      const isOnHolder = (guard: Values): boolean => guard.length > 0 && guard.every((each) => holder.isOrIsIn(each));
      field.isCertain ||= this.#guards.slice(holder.depth).every(isOnHolder);
      return field;
    });
  }

  #items(lists: Values): Values {
    return lists.flatMap((list) => list.item(this.#guards.length));
  }

  #valuesOf(maps: Values): Values {
    return maps.flatMap((map) => map.value(this.#guards.length));
  }

  /** What a test asks about. */
  #test(test: Syntax, scope: Scope): Values {
    if (test.type === 'applied' && ['not', 'and', 'or'].includes(test.op)) {
      const [first, ...rest] = test.args;
      const asked = first ? this.#test(first, scope) : [];
      return [...asked, ...this.#guarded(asked, () => rest.flatMap((arg) => this.#test(arg, scope)))];
    }
    const values = tested(this.read(test, scope));
    const [first] = test.type === 'applied' && !values.length ? test.args : [];
    const subject = first?.type === 'applied' && first.op === '|length' ? first.args[0] : first;
    return subject && subject.type !== 'literal' && !this.#isHeavy(subject) ? this.read(subject, scope) : values;
  }

  /** Reading only a plain path again keeps the work in step with the size of the template. */
  #isHeavy(syntax: Syntax): boolean {
    return syntax.type === 'applied' && (syntax.op !== 'get' || syntax.args.some((arg) => this.#isHeavy(arg)));
  }

  read(syntax: Syntax, scope: Scope): Values {
    if (syntax.type === 'literal') return [];
    if (syntax.type === 'applied') return this.#applied(syntax, scope);
    return scope.get(syntax.name) ?? [remembered(this.values, syntax.name, () => new Shape())];
  }

  #applied(syntax: Applied, scope: Scope): Values {
    const [first, second, third] = syntax.args;
    if (syntax.op === 'not' && first) {
      this.#test(first, scope);
      return [];
    }
    if (syntax.op === 'if' && first && second && third)
      return this.#guarded(this.#test(first, scope), () => [...this.read(second, scope), ...this.read(third, scope)]);
    const args = syntax.args.map((arg) => this.read(arg, scope));
    for (const { value } of syntax.named) this.read(value, scope);
    if (ON_NUMBERS.test(syntax.op)) for (const arg of args) ofKind(arg, 'number');
    return callableOf(syntax.op) ? this.#call(syntax, args[0] ?? []) : this.#operator(syntax, args);
  }

  #operator({ op, args: written }: Applied, args: readonly Values[]): Values {
    const [a = [], b = []] = args;
    const [text, index] = [textLiteral(written[1])?.value, numberIn(written[1])];
    if (op === 'get' && text !== undefined) return this.#field(a, text);
    if (op === 'get') return index === undefined ? this.#valuesOf(a) : a.flatMap((list) => list.part(index));
    if (op === 'and' || op === 'or') return [...tested(args.slice(0, -1).flat()), ...(args.at(-1) ?? [])];
    if (op === 'list' || op === 'tuple') return listOf(args.flat());
    if (op === 'dict') return [Object.assign(new Shape(), { values: args.filter((_, at) => at % 2).flat() })];
    if (/^[<>]/.test(op) && written.some((arg) => numberIn(arg) !== undefined)) ofKind([...a, ...b], 'number');
    if (op === '==' && written.some((arg) => arg.type === 'literal' && arg.value === null)) tested([...a, ...b]);
    const key = op === 'in' ? textLiteral(written[0])?.value : undefined;
    for (const holder of b) if (key !== undefined) holder.askedKeys.add(key);
    return op === 'slice' ? a : op === '+' ? [...a, ...b] : [];
  }

  /** The field of each item that a filter's `attribute` names. */
  #attribute({ op, args, named }: Applied, input: Values): Values | undefined {
    const given = named.find(({ name }) => name.value === 'attribute')?.value;
    const path = textLiteral(given ?? (/^\|(?:selectattr|rejectattr|sum)$/.test(op) ? args[1] : undefined))?.value;
    return path
      ?.split('.')
      .reduce(
        (holders, key) =>
          /^\d+$/.test(key) ? holders.flatMap((each) => each.part(Number(key))) : this.#field(holders, key),
        this.#items(input),
      );
  }

  #call(syntax: Applied, input: Values): Values {
    const { op = '', noun, name = '', signature } = callableOf(syntax.op) ?? {};
    const hasArguments = syntax.args.length + syntax.named.length > 1;
    if (!signature && noun === 'filter' && !hasArguments && !FILTERS_LEFT_OUT.includes(name)) this.filters.add(name);
    if (!signature && noun === 'method' && !hasArguments && isOwnMethod(name)) {
      this.methods.push({ value: name, at: syntax.opAt });
      return this.#field(input, name);
    }
    const attribute = this.#attribute(syntax, input);
    if (attribute && op.endsWith('attr')) tested(attribute);
    if (/^is (?:defined|undefined|none|true|false|sameas)$/.test(op)) tested(input);
    // A value whose kind is asked for may be of several.
    if (/^is (?:string|number|integer|float|boolean|mapping|iterable|sequence)$/.test(op))
      ofKind(ofKind(tested(input), 'number'), 'string');
    if (op === '|default') return tested(input);
    if (op === '|map') return listOf(attribute ?? []);
    if (KEEP_THE_ITEMS.test(op)) return input;
    if (GIVE_ONE_ITEM.test(op)) return input.flatMap((list) => list.part(0));
    if (op === '.get') {
      const key = textLiteral(syntax.args[1])?.value;
      return tested(key === undefined ? this.#valuesOf(ofKind(input, 'map')) : this.#field(input, key));
    }
    if (op === '.values') return listOf(this.#valuesOf(ofKind(input, 'map')));
    if (/^(?:\.keys|\.items|\|items|\|dictsort)$/.test(op)) {
      const values = this.#valuesOf(ofKind(input, 'map'));
      return listOf(op === '.keys' ? [] : [Object.assign(new Shape(), { pair: values })]);
    }
    if (noun === 'method') ofKind(input, 'string');
    return [];
  }

  #name(names: readonly Located<string>[], values: Values, scope: Scope): void {
    for (const [index, { value: name }] of names.entries())
      scope.set(name, names.length === 1 ? values : values.flatMap((each) => each.part(index)));
  }

  #visitIf(node: Extract<TreeNode, { type: 'if' }>, scope: Scope): void {
    const before = new Map(scope);
    const depth = this.#guards.length;
    const setIn = new Map<string, Values[]>();
    for (const { test, children } of node.children) {
      if (test) this.#guards.push(this.#test(test, before));
      const own = new Map(before);
      this.visit(children, own);
      for (const [name, values] of own)
        if (values !== before.get(name)) setIn.set(name, [...(setIn.get(name) ?? []), values]);
    }
    this.#guards.length = depth;
    for (const [name, choices] of setIn)
      scope.set(name, [...new Set([...(before.get(name) ?? []), ...choices.flat()])]);
  }

  #visitFor({ loop, children }: Extract<TreeNode, { type: 'for' }>, scope: Scope): void {
    if (!loop) return;
    const inner = new Map(scope);
    const items = this.#items(this.read(loop.list, scope));
    this.#name(loop.names, items, inner.set('loop', []));
    const body = children.filter(({ type }) => type !== 'empty');
    if (loop.filter) this.#guarded(this.#test(loop.filter, inner), () => this.visit(body, inner));
    else this.visit(body, inner);
    for (const child of children) if (child.type === 'empty') this.visit(child.children, new Map(scope));
  }

  visit(nodes: readonly TreeNode[], scope: Scope): void {
    for (const node of nodes) {
      if (node.type === 'print') this.read(node.expr, scope);
      else if (node.type === 'if') this.#visitIf(node, scope);
      else if (node.type === 'for') this.#visitFor(node, scope);
      else if (node.type === 'set') {
        this.visit(node.children, new Map(scope));
        this.#name(node.names, node.expr ? this.read(node.expr, scope) : [], scope);
      } else if (node.type === 'include') this.#include(node.path, (included) => this.visit(included, new Map(scope)));
      else if ('children' in node) this.visit(node.children, scope);
    }
  }
}
