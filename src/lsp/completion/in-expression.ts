// Text that is being typed does not parse yet, so this looks at the tags before the cursor, and at the last few words.
import { CompletionItemKind } from 'vscode-languageserver';
import { type AgentSpec, TARGET } from '../../compiler/model.js';
import {
  CALLABLES,
  callableOf,
  fieldNamesOf,
  kindOf,
  lexTag,
  parsePrint,
  parseTag,
  type Signature,
  type Syntax,
  spellSignature,
  spellType,
  typeAt,
} from '../../compiler/syntax.js';
import { typeOfName } from '../names/declared.js';
import { follow, itemOf, loopVariable, type Place, partsOf } from '../names/paths.js';
import type { Cursor } from '../positions.js';
import type { ProjectView } from '../workspace/project-view.js';
import { type Candidate, labelled, namesOf, values } from './candidates.js';

type Locals = Map<string, Place | undefined>;

/** A name with the fields, indexes and calls after it, and the start of one more field. */
export const CHAIN: RegExp = /(?:[A-Za-z_][\w-]*(?:\.\w+(?:\(\))?|\[[^[\]]*\])*\.?)?$/;

/** What is known at the cursor. */
export class Surroundings {
  /** The keywords of the open blocks. */
  readonly blocks: string[] = [];
  readonly #view: ProjectView;
  readonly #agents: readonly AgentSpec[];
  readonly #outer: Locals[] = [];
  #locals: Locals = new Map();

  constructor({ source, offset }: Cursor, agents: readonly AgentSpec[], view: ProjectView) {
    this.#view = view;
    this.#agents = agents;
    const text = source.text.slice(0, offset);
    for (const { index } of text.matchAll(/(?<!\\)\{%/g)) {
      const lexed = lexTag(text, index, '%}');
      if (lexed) this.#pass(parseTag(source, lexed));
    }
  }

  #pass({ keyword, loop, names = loop?.names ?? [], expr }: ReturnType<typeof parseTag>): void {
    const value = loop ? itemOf(this.#follow(loop.list)) : this.#follow(keyword === 'set' ? expr : undefined);
    if (keyword === 'if' || keyword === 'for') this.blocks.push(keyword);
    if (keyword === 'endif' || keyword === 'endfor') this.blocks.pop();
    if (keyword === 'endfor') this.#locals = this.#outer.pop() ?? this.#locals;
    if (keyword === 'for') {
      this.#outer.push(this.#locals);
      this.#locals = new Map(this.#locals).set('loop', loopVariable(value));
    }
    const parts = partsOf(value, names.length);
    for (const [index, { value: name }] of names.entries()) this.#locals.set(name, parts[index]);
  }

  #follow(expr: Syntax | undefined): Place | undefined {
    const name = ({ value }: { value: string }): Place | undefined =>
      this.#locals.has(value)
        ? this.#locals.get(value)
        : { path: value, type: typeOfName(value, this.#view.manifest, this.#agents) };
    return expr && follow(expr, { name });
  }

  /** Each label is the whole chain, as in `user.name`. */
  #fieldsOf(chain: string, place: Place | undefined): Candidate[] {
    const type = place?.type ?? 'any';
    return fieldNamesOf(type).map((field) => ({
      label: /^\w+$/.test(field) ? `${chain}.${field}` : `${chain}[${JSON.stringify(field)}]`,
      kind: CompletionItemKind.Field,
      detail: spellType(typeAt(type, field) ?? 'any'),
    }));
  }

  #members(chain: string): Candidate[] {
    const source = { path: '', text: `{{ ${chain} }}` };
    const lexed = lexTag(source.text, 0, '}}');
    const place = lexed && this.#follow(parsePrint(source, lexed).expr);
    const kind = place && kindOf(place.type);
    const methods = callables('.').filter(
      ({ label }) => kind && callableOf(`.${label}`)?.signature?.input?.includes(kind),
    );
    return [
      ...this.#fieldsOf(chain, place),
      ...methods.map((method) => ({ ...method, label: `${chain}.${method.label}` })),
    ];
  }

  /** The names that can start an operand. */
  names(wanted: 'texts' | 'lists' | 'all'): Candidate[] {
    const locals = [...this.#locals]
      .reverse()
      .flatMap(([name, place]) => [
        ...this.#fieldsOf(name, place),
        ...labelled([name], CompletionItemKind.Variable, place && spellType(place.type)),
      ]);
    const flags =
      wanted === 'all'
        ? [...namesOf({ kind: 'flag' }, this.#view), ...labelled([TARGET, 'not'], CompletionItemKind.Keyword)]
        : [];
    return [...locals, ...values(this.#view, wanted, this.#agents), ...flags];
  }

  /** `inner` is the expression up to the cursor. `wanted` is what may start it. */
  candidates(inner: string, wanted: 'texts' | 'lists' | 'all'): Candidate[] {
    const view = this.#view;
    if (/["']/.test(inner.replace(/"[^"]*"|'[^']*'/g, ''))) {
      const owner = /([\w.-]+)\s*(?:[=!]=|(?:not\s+)?in\s*\[[^\]]*?)\s*["'][^"']*$/.exec(inner)?.[1];
      return namesOf({ kind: owner === undefined ? 'tool' : owner === TARGET ? 'target' : 'choice', owner }, view);
    }
    const own = view.manifest.filters.map(({ value }) => value);
    if (/\|\s*\w*$/.test(inner))
      return [...labelled(own, CompletionItemKind.Function, "the application's own"), ...callables('|')];
    if (/\sis\s+(?:not\s+)?\w*$/.test(inner)) return callables('is ');
    const [chain = ''] = CHAIN.exec(inner) ?? [];
    const before = inner.slice(0, inner.length - chain.length);
    const dotted = /^(.+)\.\w*$/s.exec(chain)?.[1];
    if (dotted)
      return [
        ...this.#members(dotted),
        ...namesOf({ kind: 'flag' }, view).filter(({ label }) => label.startsWith(`${dotted}.`)),
      ];
    if (/(?:^|\s)in\s+$/.test(before)) return this.names('lists');
    if (/[\w"')\]]\s+$/.test(before) && !/\b(?:if|else|not|and|or)\s+$/.test(before))
      return labelled(['and', 'or', 'in', 'is defined'], CompletionItemKind.Keyword);
    return this.names(before.trim() ? 'all' : wanted);
  }
}

function callables(prefix: string): Candidate[] {
  const table: Readonly<Record<string, Signature>> = CALLABLES.find((group) => group.prefix === prefix)?.table ?? {};
  return Object.entries(table).map(([label, signature]) => ({
    label,
    kind: CompletionItemKind.Function,
    detail: spellSignature(label, signature),
    documentation: signature.summary,
  }));
}
