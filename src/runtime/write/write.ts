// Turns a template into functions that write it, once for all the calls that use it.

import { isTrue, itemsOf, LimitError } from '../expr/data.js';
import { compileExpr, type Evaluate, nameItem, spend } from '../expr/evaluate.js';
import type { Expr } from '../expr/expr.js';
import { toText } from '../expr/print.js';
import {
  type Entry,
  type Gap,
  type Loop,
  MAX_LOOP_ITERATIONS,
  MAX_LOOP_OUTPUT,
  MAX_NESTING,
  type Print,
  type Template,
  type TemplateNode,
} from '../format.js';
import { type Attempt, LoopTooLong } from './attempt.js';
import { Draft } from './draft.js';

type Step = (attempt: Attempt) => void;

function compileText(text: string): Step {
  const start = text.search(/[^ \t\n]/);
  if (start < 0) {
    return ({ draft }) => {
      draft.text += text;
    };
  }
  let end = text.length;
  while (' \t\n'.includes(text.charAt(end - 1))) end--;
  return ({ draft }) => draft.addFilled(text, start, end);
}

/** Keeps a value from closing the elements around it. */
function escaper(elements: readonly string[], placeholder: string): (text: string, attempt: Attempt) => string {
  const names = elements.map((name) => name.replace(/\W/g, '\\$&')).join('|');
  const closing = new RegExp(`<(?=/[ \\t\\r\\n]*(${names})(?![\\w:-]|\\.\\w))`, 'gi');
  return (text, { escaped }) =>
    text.replace(closing, (_, typed: string) => {
      const element = elements.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;
      if (!escaped.some((each) => each.placeholder === placeholder && each.element === element))
        escaped.push({ placeholder, element });
      return '&lt;';
    });
}

function compilePrint(node: Gap | Print): Step {
  const isGap = 'placeholder' in node;
  const placeholder = isGap ? node.placeholder : (node.of ?? '');
  const evaluate = compileExpr(isGap ? { placeholder, needed: true } : node.print);
  const keepInside = node.within && escaper(node.within, placeholder);
  return (attempt) => {
    const { draft, inputs, truncated } = attempt;
    draft.endFixedText('gap');
    let text = toText(evaluate(attempt));
    // A default is the author's own text.
    if (!isGap || inputs.given(placeholder) !== undefined) {
      if (keepInside && text.includes('</')) text = keepInside(text, attempt);
      const maxTokens = isGap ? inputs.definitionOf(placeholder).maxTokens : node.maxTokens;
      const tokens = maxTokens === undefined ? 0 : inputs.countTokens(text);
      if (maxTokens !== undefined && tokens > maxTokens) {
        if (!truncated.some((cut) => cut.placeholder === placeholder))
          truncated.push({ placeholder, tokens, maxTokens });
        text = inputs.cut(text, maxTokens);
      }
    }
    spend(attempt, text.length);
    draft.addFilled(text, 0, text.length);
  };
}

function compileLoop(loop: Loop, depth: number): Step {
  const { for: names, of: placeholder = '' } = loop;
  const [list, body] = [compileExpr(loop.in), compileNodes(loop.text, depth)];
  const [id = ''] = names;
  return (attempt) => {
    const { draft, inputs, loops } = attempt;
    draft.endFixedText('logic');
    const all = itemsOf(list(attempt));
    const { maxTokens } = inputs.definitionOf(placeholder);
    const kept = maxTokens && attempt.shortLists.get(placeholder)?.kept;
    const pass = { items: kept === undefined ? all : all.slice(0, kept), index: 0 };
    const [start, written] = [draft.text.length, attempt.loopOutput];
    const refuseOverrun = (): void => {
      const tokens = maxTokens && draft.text.length > start ? inputs.countTokens(draft.text.slice(start)) : 0;
      const { length } = pass.items;
      if (maxTokens && tokens > maxTokens)
        throw new LoopTooLong({ placeholder, tokens, maxTokens, kept: length, dropped: all.length - length });
    };
    // In format 2 an inner loop could have the item's name of an outer one.
    const [outerPass, outerItem] = [loops.get(id), attempt.items.get(id)];
    loops.set(id, pass);
    try {
      for (; pass.index < pass.items.length; pass.index++) {
        if (++attempt.iterations > MAX_LOOP_ITERATIONS)
          throw new LimitError(`its loops run more than ${MAX_LOOP_ITERATIONS} times`);
        nameItem(attempt, names, pass.items[pass.index]);
        body(attempt);
        attempt.loopOutput = written + draft.text.length - start;
        if (attempt.loopOutput > MAX_LOOP_OUTPUT) throw new LimitError('its loops write more than 16 MiB');
      }
    } catch (error) {
      // A list that is over its `maxTokens` is shortened, not refused, however long it is.
      if (error instanceof LimitError) refuseOverrun();
      throw error;
    }
    refuseOverrun();
    if (outerPass) loops.set(id, outerPass);
    attempt.items.set(id, outerItem);
  };
}

function compileNode(node: TemplateNode, depth: number): Step {
  if (typeof node === 'string') return compileText(node);
  if ('for' in node) return compileLoop(node, depth + 1);
  if (!('when' in node)) return compilePrint(node);
  const test = compileExpr(node.when);
  const [then, otherwise] = [compileNodes(node.text, depth + 1), compileNodes(node.else ?? [], depth + 1)];
  return (attempt) => (isTrue(test(attempt)) ? then(attempt) : otherwise(attempt));
}

function compileNodes(template: Template, depth: number): Step {
  if (depth > MAX_NESTING) throw new LimitError(`its branches and loops nest more than ${MAX_NESTING} deep`);
  const steps = template.map((node) => compileNode(node, depth));
  return (attempt) => {
    for (const step of steps) step(attempt);
  };
}

const writers = new WeakMap<Template, Step>();
const conditions = new WeakMap<Expr, Evaluate>();

function once<Key extends object, Made>(made: WeakMap<Key, Made>, key: Key, make: (key: Key, depth: 0) => Made): Made {
  let value = made.get(key);
  if (!value) {
    value = make(key, 0);
    made.set(key, value);
  }
  return value;
}

export interface Written {
  readonly draft: Draft;
  /** False, and the draft empty, if the entry's condition does not hold. */
  readonly isOn: boolean;
}

export function write(attempt: Attempt, { when }: Entry, template: Template): Written {
  const draft = new Draft();
  attempt.draft = draft;
  const isOn = !when || isTrue(once(conditions, when, compileExpr)(attempt));
  if (draft.fixed) draft.fixed = { length: 0, end: 0, endsAt: 'when' };
  if (isOn) once(writers, template, compileNodes)(attempt);
  return { draft, isOn };
}
