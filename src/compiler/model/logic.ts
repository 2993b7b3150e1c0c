import type { Span } from '../../base/source-file.js';
import type { Expr } from '../../runtime/expr/expr.js';
import { placeholdersReadBy } from '../language/exprs.js';
import { all, assume, type Case, flagsIn, isSettled, not, type When } from './conditions.js';
import type { Placeholder } from './manifest.js';
import { type MappedText, mappedText, type Segment, type TagSegment, trimmedText } from './segments.js';
import { type Subject, variesInLoop } from './subjects.js';

// Run-time logic stays in a text's segments, as tags that pair up like brackets.

/** A text whose default case is `text`. If logic is left open in it, `template` holds every branch, with the tags. */
export interface BranchingText extends MappedText {
  readonly template?: MappedText | undefined;
}

export interface Branch {
  readonly tag: TagSegment;
  readonly body: readonly Segment[];
}

/** An `if` with all its branches, or a loop, which has one. */
export interface Block {
  readonly branches: readonly Branch[];
  readonly end: TagSegment;
}

export function hasTags(segments: readonly Segment[]): boolean {
  return segments.some(({ kind }) => kind === 'tag');
}

/** Every segment of a text, whichever branch it is in. */
export function allSegmentsOf({ segments, template }: BranchingText): readonly Segment[] {
  return template?.segments ?? segments;
}

/** The segments and blocks at the top of a text. */
export function blocksIn(segments: readonly Segment[]): (Segment | Block)[] {
  const found: (Segment | Block)[] = [];
  let branches: { tag: TagSegment; body: Segment[] }[] = [];
  let depth = 0;
  for (const segment of segments) {
    const tag = segment.kind === 'tag' ? segment : undefined;
    if (tag?.role === 'if' || tag?.role === 'for') depth++;
    if (!tag || depth > 1) (depth ? (branches.at(-1)?.body ?? []) : found).push(segment);
    else if (tag.role !== 'end') branches.push({ tag, body: [] });
    else {
      found.push({ branches, end: tag });
      branches = [];
    }
    if (tag?.role === 'end') depth--;
  }
  return found;
}

/** The segments of an `if`, without the branches that can never be taken. If the outcome is certain no tag is left. */
export function choiceOf({ branches, end }: Block): readonly Segment[] {
  const certain = branches.findIndex(({ tag }) => tag.when === true);
  const open = branches.slice(0, certain + 1 || undefined).filter(({ tag }) => tag.when !== false);
  if (!open[0] || open[0].tag.when === true) return open[0]?.body ?? [];
  const first: TagSegment = { ...open[0].tag, role: 'if', text: open[0].tag.text.replace(/(?<=^\s*\{%\W*)elif/, 'if') };
  return [...open.flatMap(({ tag, body }, index) => [index ? tag : first, ...body]), end];
}

/** Keeps `body` only when `when` holds, with tags that the author did not write. */
export function onlyWhen(when: When, body: readonly Segment[], origin: Span): readonly Segment[] {
  const tag = (role: 'if' | 'end'): TagSegment => ({ kind: 'tag', role, when, text: '', origin });
  return body.length ? choiceOf({ branches: [{ tag: tag('if'), body }], end: tag('end') }) : [];
}

/** Takes the branches that `values` decide, and leaves the others open. */
export function decide(segments: readonly Segment[], values: Case): readonly Segment[] {
  return blocksIn(segments).flatMap((each) => {
    if (!('branches' in each)) return each;
    const branches = each.branches.map(({ tag, body }) => {
      const when = assume(tag.when, values);
      return { tag: { ...tag, when }, body: when === false ? [] : decide(body, values) };
    });
    const [loop] = branches;
    if (loop?.tag.role !== 'for') return choiceOf({ branches, end: each.end });
    return loop.tag.when === false ? [] : [loop.tag, ...loop.body, each.end];
  });
}

export interface Conditional {
  readonly segment: Segment;
  /** When it is in the text. A tag counts as outside its own block. */
  readonly when: When;
  /** The tags of the run-time loops around it, outermost first. */
  readonly loops: readonly TagSegment[];
}

/** Each segment with what the branches around it ask for. */
export function withConditions(segments: readonly Segment[]): Conditional[] {
  type Scope = Omit<Conditional, 'segment'>;
  const open: { readonly outer: Scope; readonly untaken: When[] }[] = [];
  let scope: Scope = { when: true, loops: [] };
  return segments.map((segment) => {
    if (segment.kind !== 'tag') return { segment, ...scope };
    if (segment.role === 'if' || segment.role === 'for') open.push({ outer: scope, untaken: [] });
    const { outer, untaken } = (segment.role === 'end' ? open.pop() : open.at(-1)) ?? { outer: scope, untaken: [] };
    const loops = segment.role === 'for' ? [...outer.loops, segment] : outer.loops;
    scope = segment.role === 'end' ? outer : { when: all([outer.when, ...untaken, segment.when]), loops };
    untaken.push(not(segment.when));
    return { segment, ...outer };
  });
}

/** A text in one case. A run-time loop stays as it was written, like a placeholder. */
export function textInCase(template: MappedText, values: Case, trims: boolean): MappedText {
  const fixed = new Map([...values].filter(([name]) => !variesInLoop(name)));
  const segments = decide(template.segments, fixed).filter(({ kind, text }) => kind !== 'tag' || text);
  return trims ? trimmedText(segments) : mappedText(segments);
}

/** `segments` may hold tags. `defaults` says which case is the text itself. */
export function branchingText(segments: readonly Segment[], defaults: Case, trims: boolean): BranchingText {
  const template = hasTags(segments) ? mappedText(segments) : undefined;
  const { segments: own, text } = template
    ? textInCase(template, defaults, trims)
    : (trims ? trimmedText : mappedText)(segments);
  return { segments: own, text, template };
}

type Conditioned = BranchingText & { readonly when: When };

/** The flags and values that these texts depend on, in their own conditions or in their tags. */
export function namesTestedBy(texts: readonly Conditioned[]): Set<Subject> {
  const names = new Set<Subject>();
  const add = (when: When): void => {
    if (!isSettled(when)) for (const name of flagsIn(when)) names.add(name);
  };
  for (const { when, template } of texts) {
    add(when);
    if (template) for (const segment of template.segments) if (segment.kind === 'tag') add(segment.when);
  }
  return names;
}

/** What a segment prints or loops over at run time. */
export function exprIn(segment: Segment): Expr | undefined {
  if (segment.kind === 'placeholder') return { placeholder: segment.placeholder.name };
  return segment.kind === 'tag' ? segment.loop?.over : segment.kind === 'expression' ? segment.expr : undefined;
}

/** All that these texts print, test or loop over at run time. */
export function exprsIn(texts: readonly Conditioned[]): Expr[] {
  return [
    ...texts.flatMap(allSegmentsOf).flatMap((segment) => exprIn(segment) ?? []),
    ...[...namesTestedBy(texts)].flatMap((subject) => (typeof subject === 'string' ? [] : subject.expr)),
  ];
}

/** The placeholders that these texts write, test or loop over, by their own names. */
export function placeholdersOf(
  texts: readonly Conditioned[],
  declared: ReadonlyMap<string, Placeholder>,
): Map<string, Placeholder> {
  const used = exprsIn(texts)
    .flatMap(placeholdersReadBy)
    .flatMap((name) => declared.get(name) ?? []);
  return new Map(used.map((placeholder) => [placeholder.name, placeholder]));
}
