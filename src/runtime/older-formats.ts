// Formats 1 and 2 of prompt.json had nodes and conditions of their own where format 3 has expressions.
import { apply, type Expr } from './expr/expr.js';
import type { CompiledPrompt, Entry, FlagValue, Template, TemplateNode } from './format.js';

type Reference = { readonly placeholder: string } | { readonly item: string; readonly field?: string };

type OlderCondition =
  | { readonly flag: string; readonly in: readonly FlagValue[] }
  | { readonly not: OlderCondition }
  | { readonly all: readonly OlderCondition[] }
  | { readonly any: readonly OlderCondition[] }
  | { readonly list: string; readonly has: string }
  | { readonly loop: string; readonly is: 'first' | 'last' }
  | (Reference & { readonly in: readonly (string | null)[] });

type OlderNode =
  | string
  | Reference
  | { readonly when: OlderCondition; readonly text: readonly OlderNode[]; readonly else?: readonly OlderNode[] }
  | { readonly for: string; readonly in: string; readonly text: readonly OlderNode[] };

function exprOf(reference: Reference): Expr {
  if ('placeholder' in reference) return { placeholder: reference.placeholder };
  const { item, field } = reference;
  return field === undefined ? { item } : apply('get', { item }, { value: field });
}

function conditionOf(when: OlderCondition): Expr {
  if ('flag' in when) return when;
  if ('not' in when) return apply('not', conditionOf(when.not));
  if ('all' in when) return apply('and', { value: true }, ...when.all.map(conditionOf));
  if ('any' in when) return apply('or', ...when.any.map(conditionOf));
  if ('list' in when) return apply('in', { value: when.has }, { placeholder: when.list });
  if ('loop' in when) return { loop: when.loop, field: when.is };
  // There, null stood for a value that is not given, and an empty list equalled ''.
  const choices = when.in.map((value): Expr => (value === null ? apply('undefined') : { value }));
  return apply('in', exprOf(when), apply('list', ...choices, ...(when.in.includes('') ? [apply('list')] : [])));
}

function templateOf(nodes: readonly OlderNode[]): Template {
  return nodes.map((node): TemplateNode => {
    if (typeof node === 'string' || 'placeholder' in node) return node;
    if ('item' in node) return { print: exprOf(node) };
    const text = templateOf(node.text);
    if ('for' in node) return { for: [node.for], in: { placeholder: node.in }, of: node.in, text };
    return { when: conditionOf(node.when), text, else: templateOf(node.else ?? []) };
  });
}

/** A prompt of format 1 or 2, as format 3 says the same. */
export function upgraded(agent: CompiledPrompt): CompiledPrompt {
  const upgrade = <Key extends string, Item extends Entry & Record<Key, Template>>(
    items: readonly Item[],
    key: Key,
  ): Item[] =>
    items.map((item) => ({
      ...item,
      ...(item.when && { when: conditionOf(item.when as OlderCondition) }),
      [key]: templateOf(item[key] as readonly OlderNode[]),
    }));
  return {
    ...agent,
    version: 3,
    sections: upgrade(agent.sections, 'text'),
    tools: upgrade(agent.tools, 'description'),
    reminders: upgrade(agent.reminders, 'text'),
    templates: upgrade(agent.templates ?? [], 'text'),
  };
}
