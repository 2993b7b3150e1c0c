import { posix } from 'node:path';
import { type Problem, Refusal, type Report } from '../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH, MAX_OUTPUT_BYTES, MAX_SEGMENTS } from '../../base/limits.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { MOST_PER_CODE_AND_FILE } from '../../base/problem-list.js';
import { type Span, textOf } from '../../base/source-file.js';
import { formatNumber } from '../../base/wording.js';
import type { Candidate, Include } from '../1-parse/fragment/marks.js';
import type { Fragment } from '../1-parse/fragment/parse.js';
import { type Conditions, whenOf } from '../2-link/conditions.js';
import type { SourceRef } from '../2-link/source-tree.js';
import type { Sources } from '../2-link/sources.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { joinSegments, type Segment, SourceMap, trimBlankLines } from '../model/segments.js';
import { spell } from '../model/spellings.js';
import { recognize, type Vocabulary } from './recognize.js';

/** A fragment's body for one agent: notes out, includes in, vars filled. */
export interface Expansion {
  readonly segments: readonly Segment[];
  /** The fence that it ends inside. */
  readonly openFence: Span | undefined;
  /** Each `{file:…}` that it reaches, by the path of the file included. */
  readonly includes: ReadonlyMap<string, Span>;
  readonly height: number;
}

/** An expansion as it goes into a prompt: trimmed, if the agent trims. */
export interface Body extends Expansion {
  readonly text: string;
}

interface SharedBody {
  readonly agent: AgentSpec;
  readonly body: Body;
  readonly problems: readonly Problem[];
  readonly work: number;
}

const MOST_WORK = 4 * MAX_SEGMENTS;
/** A fragment with no includes comes out the same for all agents that share their vars, as most do. */
const sharedBodies = new WeakMap<Fragment, SharedBody>();

interface Visit {
  readonly ref: Pick<SourceRef, 'name' | 'realPath'>;
  readonly includedAt?: Span;
}

export function unclosedFence(at: Span, followedBy?: Span): Problem {
  const [message, help] = textOf(at).startsWith('{file:')
    ? ['this include leaves a code fence open', 'put it on a line of its own, with nothing before it']
    : ['this code fence is never closed', `close it with a line of ${textOf(at)}`];
  if (!followedBy) return { code: 'fence-unclosed', at, message, help };
  return {
    code: 'fence-unclosed',
    severity: 'error',
    at,
    message: `${message}, so the text that follows the fragment would be read as code`,
    related: [{ at: followedBy, message: 'this follows it' }],
    help,
  };
}

export function tooLarge(at: Span): Refusal {
  const message = `the prompt grows past 16 MiB or ${formatNumber(MAX_SEGMENTS)} pieces here`;
  return new Refusal({
    code: 'limit-exceeded',
    at,
    message,
    help: 'look for a file or a var that is repeated many times over',
  });
}

export class Expander {
  readonly #agent: AgentSpec;
  readonly #manifest: Manifest;
  readonly #sources: Sources;
  readonly #conditions: Conditions;
  readonly #vocabulary: Vocabulary;
  readonly #included = new Map<Fragment, Expansion>();
  readonly #report: Report;
  #work = 0;
  #hasOpenInclude = false;

  constructor(agent: AgentSpec, manifest: Manifest, sources: Sources, conditions: Conditions, report: Report) {
    this.#agent = agent;
    this.#manifest = manifest;
    this.#sources = sources;
    this.#conditions = conditions;
    this.#report = report;
    this.#vocabulary = {
      known: new Set([...agent.vars.keys(), ...manifest.placeholders.keys()]),
      declared: new Set([...agent.vars.keys(), ...manifest.declaredPlaceholders]),
    };
  }

  bodyOf(fragment: Fragment, visit: Visit): Body {
    const agent = this.#agent;
    const shared = sharedBodies.get(fragment);
    const isAlike =
      shared?.agent.vars === agent.vars &&
      shared.agent.spelling === agent.spelling &&
      shared.agent.trims === agent.trims;
    if (isAlike && this.#work + shared.work <= MOST_WORK) {
      this.#work += shared.work;
      shared.problems.forEach(this.#report);
      return shared.body;
    }
    const workBefore = this.#work;
    const problems: Problem[] = [];
    const whole = this.expand(fragment, [visit], (problem) => {
      problems.push(problem);
      this.#report(problem);
    });
    const segments = agent.trims ? trimBlankLines(whole.segments) : whole.segments;
    const text = joinSegments(segments);
    // An include in the middle of a line can turn a closing fence into an opening one.
    const opened =
      whole.includes.size && !whole.openFence && !this.#hasOpenInclude ? outlineOf(text).openFence : undefined;
    const origin = opened && new SourceMap(segments).originOf(opened);
    const openFence = origin ? (whole.includes.get(origin.source.path) ?? origin) : whole.openFence;
    const body = { ...whole, segments, text, openFence };
    if (!fragment.marks.some(({ kind }) => kind === 'include'))
      sharedBodies.set(fragment, { agent, body, problems, work: this.#work - workBefore });
    return body;
  }

  /** `report` takes the problems of this fragment's own text. */
  expand(fragment: Fragment, chain: readonly Visit[], report: Report = this.#report): Expansion {
    const { source, outline } = fragment;
    for (const problem of fragment.problems) report(problem);
    const segments: Segment[] = [];
    const includes = new Map<string, Span>();
    let openFence = outline.openFence && { source, ...outline.openFence };
    let height = 0;
    let errors = 0;
    let length = 0;
    let copied = fragment.bodyStart;
    const put = (at: Span, replacement: readonly Segment[]): void => {
      if (at.start > copied) {
        segments.push({
          kind: 'text',
          text: source.text.slice(copied, at.start),
          origin: { source, start: copied, end: at.start },
        });
      }
      length += replacement.reduce((sum, { text }) => sum + text.length, at.start - copied);
      this.#work += replacement.length;
      if (length > MAX_OUTPUT_BYTES || segments.length + replacement.length > MAX_SEGMENTS || this.#work > MOST_WORK)
        throw tooLarge(at);
      for (const segment of replacement) segments.push(segment);
      copied = at.end;
    };
    const dropBackslashBefore = ({ start }: Span): void => put({ source, start: start - 1, end: start }, []);

    for (const mark of fragment.marks) {
      const at = { source, start: mark.start, end: mark.end };
      if (mark.kind === 'candidate') {
        if (this.#manifest.literal.has(mark.name) || errors > MOST_PER_CODE_AND_FILE) continue;
        const reading = recognize(mark, at, this.#vocabulary);
        errors += Number(reading.kind === 'error' && !mark.isEscaped);
        if (reading.kind !== 'text' && mark.isEscaped) dropBackslashBefore(at);
        else if (reading.kind === 'placeholder') put(at, this.#fill(mark, at));
        else if (reading.problem) report(reading.problem);
      } else if (mark.kind !== 'include') {
        put(at, mark.kind === 'jinja' ? [{ kind: 'jinja', text: textOf(at), origin: at }] : []);
      } else if (mark.isEscaped) {
        dropBackslashBefore(at);
      } else {
        const included = this.#include(mark, at, chain, report);
        put(at, included?.segments ?? []);
        for (const [path, includedAt] of included?.includes ?? [])
          if (!includes.has(path)) includes.set(path, includedAt);
        height = Math.max(height, (included?.height ?? 0) + 1);
        this.#hasOpenInclude ||= included?.openFence !== undefined;
        if (included?.openFence && source.text.slice(mark.end).trim()) report(unclosedFence(included.openFence, at));
        else openFence ??= included?.openFence;
      }
    }
    put({ source, start: source.text.length, end: source.text.length }, []);
    return { segments, openFence, includes, height };
  }

  #fill({ name }: Candidate, origin: Span): Segment[] {
    const placeholder = this.#manifest.placeholders.get(name);
    // A var named after a built-in fills it under each of its names.
    const names = placeholder ? [name, placeholder.name, ...placeholder.aliases] : [name];
    const variable = names.map((other) => this.#agent.vars.get(other)).find(Boolean);
    if (variable) return [{ kind: 'var', text: variable.value, origin, name, definedAt: variable.at }];
    const text = this.#agent.spelling ? spell(name, this.#agent.spelling) : textOf(origin);
    return placeholder ? [{ kind: 'placeholder', text, origin, name, placeholder }] : [];
  }

  #include({ path }: Include, at: Span, chain: readonly Visit[], report: Report): Expansion | undefined {
    const folder = posix.dirname(chain.at(-1)?.ref.name ?? '');
    const ref = this.#sources.file(
      { value: /^(?:\/|[a-z]:\/)/i.test(path) ? path : posix.join(folder, path), at },
      report,
      folder,
    );
    const fragment = ref && this.#sources.fragment(ref, at, report);
    if (!ref || !fragment || !this.#isWanted(fragment, at, report)) return undefined;
    const repeated = chain.findIndex((visit) => visit.ref.realPath === ref.realPath);
    if (repeated !== -1) {
      const cycle = chain.slice(repeated);
      report({
        code: 'include-cycle',
        at,
        message: `files include each other: ${[...cycle, { ref }].map((visit) => visit.ref.name).join(' -> ')}`,
        related: cycle
          .slice(1)
          .flatMap(({ ref: { name }, includedAt }) =>
            includedAt ? [{ at: includedAt, message: `${name} is included here` }] : [],
          ),
        help: 'remove one of these includes',
      });
      return undefined;
    }
    let expansion = this.#included.get(fragment);
    if (chain.length + (expansion?.height ?? 0) > MAX_CHAIN_DEPTH) {
      throw new Refusal({
        code: 'limit-exceeded',
        at,
        message: `includes go over ${MAX_CHAIN_DEPTH} deep`,
        help: 'shorten the chain',
      });
    }
    if (!expansion) {
      const whole = this.expand(fragment, [...chain, { ref, includedAt: at }]);
      expansion = { ...whole, segments: trimBlankLines(whole.segments) };
      this.#included.set(fragment, expansion);
    }
    return { ...expansion, includes: new Map([[ref.path, at], ...expansion.includes]) };
  }

  #isWanted({ requirements }: Fragment, at: Span, report: Report): boolean {
    const when = whenOf(this.#conditions.clauses(requirements));
    if (typeof when === 'boolean') return when;
    report({
      code: 'frontmatter-invalid',
      at: requirements[0]?.key.at,
      message: 'an included file cannot depend on a run-time flag or a target',
      related: [{ at, message: 'it is included here' }],
      help: 'list it under `fragments` instead',
    });
    return true;
  }
}
