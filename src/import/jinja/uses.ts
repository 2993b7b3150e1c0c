import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import type { Test } from '../../compiler/index.js';
import type { Fallback, Logic, Print } from './parse.js';
import type { Template } from './templates.js';

/** One place that uses a name which the application gives. */
export interface Use {
  readonly name: string;
  readonly how: 'print' | 'loop' | 'truthy' | 'defined' | 'equals' | 'contains';
  readonly at: Span;
  readonly fallback?: Fallback | undefined;
  readonly print?: Print;
  /** Present if it is an item of this list that is used: the field's name, or '' for the whole item. */
  readonly field?: string;
}

type Comparison = Extract<Test, { readonly name: unknown }>;
/** The list that each loop's item comes from. */
type Scope = ReadonlyMap<string, string>;

/** In `x is defined and x`, the first test adds nothing. */
function comparisonsIn(test: Test): Comparison[] {
  if ('name' in test) return [test];
  if (test.type === 'not') return comparisonsIn(test.test);
  const isImplied = (part: Test): boolean =>
    test.type === 'and' &&
    part.type === 'defined' &&
    test.tests.some((other) => other.type === 'truthy' && other.name.value === part.name.value);
  return test.tests.filter((part) => !isImplied(part)).flatMap(comparisonsIn);
}

/** Finds the uses in templates, following includes, since an included file sees the items of the loops around it. */
export class Uses {
  readonly list: Use[] = [];
  readonly items: Set<string> = new Set();
  /** The templates that use the item of another's loop. */
  readonly dependent: Set<Template> = new Set();
  readonly #visited = new Set<string>();
  readonly #report: Report;

  constructor(report: Report) {
    this.#report = report;
  }

  #refuse(at: Span, message: string, help: string): void {
    this.#report({ code: 'import-invalid', at, message, help });
  }

  #add(use: Use, scope: Scope): void {
    const { name, how, at, fallback } = use;
    const [head = '', field = '', ...deeper] = name.split('.');
    const list = scope.get(head);
    if (head === 'loop' && scope.size) {
      if (how === 'truthy' && /^loop\.(?:first|last)$/.test(name)) return;
      const help = 'a loop has the tests `loop.first` and `loop.last`; give the items a field for anything else';
      this.#refuse(at, `a fragment cannot use \`${name}\` like this`, help);
    } else if (/^(?:true|false|none|True|False|None)$|-/.test(name)) {
      this.#refuse(at, `\`${name}\` is not a name`, 'test or write a value that your program gives');
    } else if (list && (how === 'loop' || how === 'contains' || deeper.length)) {
      this.#refuse(at, `a field holds only text, so \`${name}\` cannot be used`, 'join it into text in your program');
    } else if (list && how !== 'print' && fallback !== undefined) {
      this.#refuse(at, 'a field has no default in a test', `test \`${name} is defined\` too`);
    } else if (list) this.list.push({ ...use, name: list, field });
    else if (name !== head) {
      const help = `pass it as a value of its own, such as \`${name.replaceAll('.', '_')}\``;
      this.#refuse(at, `only the item of a loop has fields, and \`${head}\` is none`, help);
    } else this.list.push(use);
  }

  #usesIn({ test, loop, at, words, fallbacks }: Logic): Use[] {
    const comparisons = test ? comparisonsIn(test) : [];
    const isBoolean = ({ at: { start } }: { at: Span }): boolean => !/["']/.test(`{% ${words}`.charAt(start));
    if (comparisons.some((part) => part.type === 'equals' && part.values.some(isBoolean)))
      this.#refuse(at, 'a fragment compares only with text', 'test the name alone, or with `not`');
    const named = loop ? [{ type: 'loop', name: loop.list } as const] : comparisons;
    return named.map(({ type: how, name: { value: name } }) => {
      const fallback = fallbacks?.get(name);
      const changesNothing = !fallback && how !== 'defined' && !(how === 'equals' && fallback === '');
      return { name, how, at, fallback: changesNothing ? undefined : fallback };
    });
  }

  visit(template: Template, outer: Scope = new Map()): void {
    const key = JSON.stringify([template.file, ...outer]);
    if (this.#visited.has(key)) return;
    this.#visited.add(key);
    const scopes = [outer];
    const ownItems: string[] = [];
    for (const piece of template.pieces) {
      const scope = scopes.at(-1) ?? outer;
      const included = piece.kind === 'include' && template.includes.get(piece);
      if (included) {
        this.visit(included, scope);
        if (this.dependent.has(included) && !ownItems.length) this.dependent.add(template);
      }
      const uses: Use[] = piece.kind === 'tag' ? this.#usesIn(piece) : [];
      if (piece.kind === 'print') uses.push({ ...piece, how: 'print', print: piece });
      for (const use of uses) {
        const [head = ''] = use.name.split('.');
        if (outer.has(head) && !ownItems.includes(head)) this.dependent.add(template);
        this.#add(use, scope);
      }
      if (piece.kind === 'tag' && piece.loop) {
        const { item, list } = piece.loop;
        this.items.add(item.value);
        ownItems.push(item.value);
        scopes.push(new Map(scope).set(item.value, list.value));
      } else if (piece.kind === 'tag' && piece.keyword === 'endfor') {
        scopes.pop();
        ownItems.pop();
      }
    }
  }
}
