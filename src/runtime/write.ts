import { append, type Draft, emptyDraft, endFixedText } from './draft.js';
import {
  type CompiledPrompt,
  type Condition,
  type Entry,
  type FlagTest,
  type FlagValue,
  type ItemReference,
  type Loop,
  MAX_LOOP_ITERATIONS,
  MAX_LOOP_OUTPUT,
  MAX_NESTING,
  type Template,
  type ValueTest,
} from './format.js';
import { holds } from './holds.js';
import { definitionOf, type Item, type ReadValue } from './values.js';

export interface Inputs {
  readonly agent: CompiledPrompt;
  readonly flags: ReadonlyMap<string, FlagValue>;
  readonly read: ReadValue;
  /** The text that fills a gap. */
  print(placeholder: string): string;
  /** The items that loops see. */
  itemsOf(list: string): readonly Item[];
  /** Is told the text of each loop, and may throw. */
  onLoop(list: string, text: string): void;
}

/** Writes an entry's template. `isOn` is false, and the draft empty, if the entry's condition does not hold. */
export type Write = (entry: Entry, template: Template) => Draft & { readonly isOn: boolean };

/** The enclosing loops, by the names of their items. */
type Scope = ReadonlyMap<string, { item?: Item; first?: boolean; last?: boolean }>;

/** Resolves branches and loops, and fills gaps. The limits on loops count across all calls of one writer. */
export function writer({ agent, flags, read, print, itemsOf, onLoop }: Inputs): Write {
  let iterations = 0;
  let loopOutput = 0;
  const refuse = (reason: string): never => {
    throw new RangeError(`Agent "${agent.name}" cannot be rendered: ${reason}.`);
  };

  function passes(test: FlagTest | ValueTest, scope: Scope, draft: Draft): boolean {
    if ('flag' in test) return test.in.some((value) => value === flags.get(test.flag));
    endFixedText(draft, 'logic');
    if ('loop' in test) return scope.get(test.loop)?.[test.is] === true;
    if ('list' in test) return read(test.list)?.includes(test.has) === true;
    const value =
      'item' in test
        ? itemValue(test, scope)
        : (read(test.placeholder) ?? definitionOf(agent, test.placeholder).default);
    const compared = Array.isArray(value) && value.length === 0 ? '' : (value ?? null);
    return test.in.some((each) => each === compared);
  }

  const isTrue = (condition: Condition, scope: Scope, draft: Draft): boolean =>
    holds<FlagTest | ValueTest>(condition, (test) => passes(test, scope, draft));

  function writeNodes(template: Template, scope: Scope, draft: Draft, depth: number): void {
    if (depth > MAX_NESTING) refuse(`its branches and loops nest more than ${MAX_NESTING} deep`);
    const add = (text: string, outline: string): void => {
      append(draft, text, outline);
      if (scope.size > 0) loopOutput += text.length;
      if (loopOutput > MAX_LOOP_OUTPUT) refuse('its loops write more than 16 MiB');
    };
    for (const node of template) {
      if (typeof node === 'string') add(node, node);
      else if ('for' in node) writeLoop(node, scope, draft, depth + 1);
      else if ('when' in node) {
        writeNodes(isTrue(node.when, scope, draft) ? node.text : (node.else ?? []), scope, draft, depth + 1);
      } else {
        endFixedText(draft, 'gap');
        const value = 'item' in node ? itemValue(node, scope) : print(node.placeholder);
        add(typeof value === 'string' ? value : '', 'x');
      }
    }
  }

  function writeLoop(loop: Loop, outer: Scope, draft: Draft, depth: number): void {
    endFixedText(draft, 'logic');
    const items = itemsOf(loop.in);
    const scope = new Map(outer);
    const body = emptyDraft();
    try {
      for (const [index, item] of items.entries()) {
        if (++iterations > MAX_LOOP_ITERATIONS) refuse(`its loops run more than ${MAX_LOOP_ITERATIONS} times`);
        scope.set(loop.for, { item, first: index === 0, last: index === items.length - 1 });
        writeNodes(loop.text, scope, body, depth);
      }
    } catch (error) {
      // A list that is over its `maxTokens` is shortened, not refused, however long it is.
      if (error instanceof RangeError) onLoop(loop.in, body.text);
      throw error;
    }
    onLoop(loop.in, body.text);
    append(draft, body.text, body.outline);
  }

  return ({ when }, template) => {
    const draft = emptyDraft();
    const isOn = !when || isTrue(when, new Map(), draft);
    if (draft.fixed) draft.fixed = { length: 0, endsAt: 'when' };
    if (isOn) writeNodes(template, new Map(), draft, 0);
    return { ...draft, isOn };
  };
}

function itemValue({ item, field }: ItemReference, scope: Scope): Item | undefined {
  const value = scope.get(item)?.item;
  if (field === undefined) return value;
  return typeof value === 'object' ? value.get(field) : undefined;
}
