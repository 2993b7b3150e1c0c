import type { Value } from '../expr/data.js';
import type { Context, Pass } from '../expr/evaluate.js';
import type { FlagValue } from '../format.js';
import { checkedValue } from '../values.js';
import { Draft } from './draft.js';
import type { Inputs } from './inputs.js';

export interface Truncation {
  readonly placeholder: string;
  /** The size of the value as it was given. For a list, the size of the first loop that did not fit. */
  readonly tokens: number;
  readonly maxTokens: number;
  /** For a list, the number of items that are left. */
  readonly kept?: number;
  /** For a list, the number of items taken from its end. */
  readonly dropped?: number;
}

/** A value that held a closing tag of the element around it. */
export interface Escape {
  readonly placeholder: string;
  readonly element: string;
}

/** Ends an attempt at a loop that does not fit. */
export class LoopTooLong {
  /** Its `kept` and `dropped` say how many items the loop had, and had lost before. */
  readonly cut: Required<Truncation>;
  constructor(cut: Required<Truncation>) {
    this.cut = cut;
  }
}

/** One try at writing all the texts of a call, with lists of some length. The limits count across those texts. */
export class Attempt implements Context {
  readonly inputs: Inputs;
  /** By placeholder, the lists that earlier attempts found too long. */
  readonly shortLists: ReadonlyMap<string, Truncation>;
  readonly items = new Map<string, Value>();
  readonly loops = new Map<string, Pass>();
  readonly missing: string[] = [];
  readonly truncated: Truncation[] = [];
  readonly escaped: Escape[] = [];
  draft = new Draft();
  /** Lets a caller follow each part of the result back to its draft. */
  onTake: ((draft: Draft, text: string) => void) | undefined;
  work = 0;
  iterations = 0;
  loopOutput = 0;

  constructor(inputs: Inputs, shortLists: ReadonlyMap<string, Truncation>) {
    this.inputs = inputs;
    this.shortLists = shortLists;
  }

  read(placeholder: string, isNeeded: boolean): Value {
    this.draft.endFixedText('logic');
    const value = this.inputs.given(placeholder);
    if (value !== undefined) return value;
    const definition = this.inputs.definitionOf(placeholder);
    if (definition.default !== undefined) return checkedValue(placeholder, definition.default, definition);
    const isRequired = definition.type ? !definition.optional : isNeeded && !definition.list;
    if (isRequired && !this.missing.includes(placeholder)) this.missing.push(placeholder);
    return undefined;
  }

  /** A draft's text, for the result. */
  take(draft: Draft, trim?: boolean): string {
    const text = draft.finalText(trim);
    this.onTake?.(draft, text);
    return text;
  }

  flag(name: string): FlagValue | undefined {
    return this.inputs.flags.get(name);
  }

  flagAsGiven(name: string): string | undefined {
    return this.inputs.flagAsGiven(name);
  }

  filter(name: string, text: string): string {
    return this.inputs.filter(name, text);
  }
}
