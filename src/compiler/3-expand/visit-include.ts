import { posix } from 'node:path';
import type { Problem } from '../../base/diagnostic.js';
import { MAX_SEGMENTS } from '../../base/limits.js';
import { LINE, type Range, type Span, textOf } from '../../base/source-file.js';
import { includedName } from '../2-link/mentioned.js';
import { TagError } from '../language/syntax.js';
import { all, whenOf } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { SourceRef } from '../model/fragment.js';
import { onlyWhen, withConditions } from '../model/logic.js';
import { generated, type Segment, SourceMap } from '../model/segments.js';
import type { IncludeNode } from '../model/tree.js';
import { bind, unlessFaulty } from './logic/bind.js';
import { knownValue } from './logic/cases.js';
import { tooLarge } from './segment-writer.js';
import { whenFilled, whenNext } from './trim-branches.js';
import type { Expansion, Link, Walk } from './walk.js';

function includedFrom(at: Span, segments: readonly Segment[]): Segment[] {
  const direct = [at];
  return segments.map((segment) => {
    const includedAt = segment.includedAt?.toSpliced(segment.includedAt.length, 0, at) ?? direct;
    // Nested includes copy each segment once a level, and a spread is slower.
    return segment.kind === 'text'
      ? { kind: 'text', text: segment.text, origin: segment.origin, includedAt }
      : { ...segment, includedAt };
  });
}

function includeCycle(cycle: readonly Link[], at: Span): Problem {
  const names = cycle.map(({ ref }) => ref.name);
  return {
    code: 'include-cycle',
    at,
    message: `files include each other: ${[...names, names[0]].join(' -> ')}`,
    related: cycle
      .slice(1)
      .flatMap(({ ref, includedAt }) =>
        includedAt ? [{ at: includedAt, message: `${ref.name} is included here` }] : [],
      ),
    help: 'remove one of these includes',
  };
}

/** The path of Jinja's `include` may be an expression, if the build can work it out. */
function pathOfTemplate({ expr }: NonNullable<IncludeNode['jinja']>, walk: Walk): string | undefined {
  return unlessFaulty(walk, () => {
    const value = knownValue(bind(expr, walk).bound.expr, expr.at, walk)?.value;
    if (typeof value === 'string' && value.split('/').includes('..'))
      throw new TagError(expr.at, 'in Jinja the path of an include cannot hold `..`', 'start it at `sources`');
    if (typeof value === 'string' || !walk.isLive) return typeof value === 'string' ? value : undefined;
    const help = 'write an `{% if %}` with one `include` for each file, or give the name under `vars`';
    throw new TagError(expr.at, 'the build must know which file is included', help);
  });
}

function includedFile(node: IncludeNode, at: Span, walk: Walk): SourceRef | undefined {
  const { sources, report } = walk.expanding;
  if (node.jinja) {
    const value = pathOfTemplate(node.jinja, walk);
    if (value === undefined) return undefined;
    const path = { value, at: node.jinja.expr.at };
    return node.jinja.isOptional ? sources.optionalFile(path, report) : sources.file(path, report);
  }
  if (/"|\s\w+=/.test(node.path)) {
    const help = 'write `{file:PATH}`; the file sees the same vars, placeholders and loop items as this one';
    report({ code: 'tag-invalid', at, message: 'an include takes a path, with no quotes and no arguments', help });
    return undefined;
  }
  const from = walk.chain.at(-1)?.ref.name ?? '';
  return sources.file({ value: includedName(from, node), at }, report, posix.dirname(from));
}

function include(node: IncludeNode, at: Span, walk: Walk): Expansion | undefined {
  const { expanding, chain, scope, isLive, within } = walk;
  const { sources, conditions, report } = expanding;
  const ref = includedFile(node, at, walk);
  const fragment = ref && isLive && sources.fragment(ref, at, report, node.jinja !== undefined);
  const when = fragment ? whenOf(conditions.clauses(fragment.requirements)) : false;
  if (!ref || !fragment || when === false) return undefined;
  const repeated = chain.findIndex((link) => link.ref.realPath === ref.realPath);
  if (repeated !== -1) {
    report(includeCycle(chain.slice(repeated), at));
    return undefined;
  }
  const expansion = expanding.expand(fragment, [...chain, { ref, includedAt: at }], scope, !node.jinja);
  const segments = onlyWhen(when, includedFrom(at, expansion.segments), at);
  const branches = expansion.branches.map((branch) => ({
    ...branch,
    includedAt: [...branch.includedAt, at],
    within: all([within, when, branch.within]),
  }));
  return { ...expansion, segments, branches, includes: new Map([[fragment, at], ...expansion.includes]) };
}

/** Puts `margin` in front of each line but the first. A blank line gets no trailing space. */
function indented(segments: readonly Segment[], margin: Span, space: FlagSpace): Segment[] {
  const marks = textOf(margin).trimEnd();
  const [quote = [], spaces = []] = [marks, textOf(margin).slice(marks.length)].map((text) =>
    text ? [generated(text, margin)] : [],
  );
  const isText = (text: string): boolean | undefined => (text ? text[0] !== '\n' : undefined);
  return withConditions(segments).flatMap(({ segment }, index, pieces) => {
    if (segment.kind === 'tag' || !segment.text.includes('\n')) return segment;
    const map = new SourceMap([segment]);
    return Array.from(segment.text.matchAll(LINE), ({ 0: line, index: start }) => {
      const end = start + line.length;
      if (!line.endsWith('\n')) return map.slice(start, end);
      const hasText = isText(segment.text.charAt(end)) ?? whenNext(pieces, index, space, isText);
      return [...map.slice(start, end), ...quote, ...onlyWhen(hasText, spaces, margin)];
    }).flat();
  });
}

/** The line of an include that has only indentation or the marks of a quote beside it. */
function ownLineOf({ source, start, end }: IncludeNode, { writer, fragment }: Walk): Range | undefined {
  const { text } = source;
  let lineStart = start;
  while (/[ \t>]/.test(text.charAt(lineStart - 1))) lineStart--;
  const rest = /[ \t]*(?:\n|$)/y;
  rest.lastIndex = end;
  const isAlone = (text[lineStart - 1] ?? '\n') === '\n' && lineStart >= writer.copied && rest.test(text);
  if (!isAlone) return undefined;
  // A `{%-` after the include takes the line end.
  const strippingTag = /\s*\{%-/y;
  strippingTag.lastIndex = end;
  return { start: lineStart, end: fragment.hasTags && strippingTag.test(text) ? end : rest.lastIndex };
}

function write(node: IncludeNode, at: Span, segments: readonly Segment[], walk: Walk): void {
  const { expanding, writer, fragment } = walk;
  const line = node.jinja ? undefined : ownLineOf(node, walk);
  if (!line) {
    writer.replace(node, segments);
    return;
  }
  const margin = { start: line.start, end: node.start };
  const lines = [
    ...writer.slice(margin),
    ...(margin.end > margin.start ? indented(segments, fragment.spanOf(margin), expanding.conditions.space) : segments),
    ...writer.slice({ start: node.end, end: line.end }),
  ];
  writer.replace(line, onlyWhen(whenFilled(segments, expanding.conditions.space), lines, at));
}

export function visitInclude(node: IncludeNode, walk: Walk): void {
  if (node.isEscaped) {
    walk.writer.dropBackslashBefore(node);
    return;
  }
  const { found, expanding } = walk;
  const at = walk.fragment.spanOf(node);
  if (node.isIndented) {
    const message = 'this include is indented as code, so it would stay in the prompt as text';
    const help = 'indent the block by less than four spaces, or put it in a fence if it is meant as code';
    expanding.report({ code: 'indented-code', at, message, help });
    return;
  }
  const included = include(node, at, walk);
  write(node, at, included?.segments ?? [], walk);
  for (const [file, site] of included?.includes ?? []) if (!found.includes.has(file)) found.includes.set(file, site);
  for (const branch of included?.branches ?? []) found.branches.push(branch);
  if (found.branches.length > MAX_SEGMENTS) throw tooLarge(at);
  found.height = Math.max(found.height, (included?.height ?? 0) + 1);
  if (!included?.openFence) return;
  if (node.source.text.slice(node.end).trim())
    expanding.notes.openFences.push({ at: included.openFence, followedBy: at });
  else found.openFence ??= included.openFence;
}
