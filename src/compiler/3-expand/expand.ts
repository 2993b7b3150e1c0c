import { posix } from 'node:path';
import { type Problem, Refusal, type Report } from '../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH } from '../../base/limits.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { MOST_PER_CODE_AND_FILE } from '../../base/problem-list.js';
import { type Span, textOf } from '../../base/source-file.js';
import type { Conditions } from '../2-link/conditions.js';
import { includedName } from '../2-link/mentioned.js';
import type { Sources } from '../2-link/sources.js';
import type { ListedFragment, OpenFence, Unfilled } from '../model/agent.js';
import { whenOf } from '../model/conditions.js';
import type { Fragment, SourceRef } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { type MappedText, mappedText, type Segment, SourceMap, trimBlankLines } from '../model/segments.js';
import { spell } from '../model/spellings.js';
import type { IncludeNode, PlaceholderNode, TreeNode } from '../model/tree.js';
import { needsEscape, recognize, type Vocabulary } from './recognize.js';
import { SegmentWriter } from './segment-writer.js';

/** A text for one agent: notes out, includes in, vars filled. */
export interface Expansion {
  readonly segments: readonly Segment[];
  /** The fence that it ends inside. */
  readonly openFence: Span | undefined;
  /** Each file that it includes, at any depth, and the first place that does. */
  readonly includes: ReadonlyMap<Fragment, Span>;
  /** How many includes deep it goes. */
  readonly height: number;
}

/** A file on the way from a listed fragment down to an included one. */
interface Link {
  readonly ref: Pick<SourceRef, 'name' | 'realPath'>;
  readonly includedAt?: Span;
}

/** The state of one text while its tree is walked. */
interface Walk {
  readonly fragment: Fragment;
  readonly chain: readonly Link[];
  readonly writer: SegmentWriter;
  readonly includes: Map<Fragment, Span>;
  openFence: Span | undefined;
  height: number;
  unknownNames: number;
}

/** Expands the texts of one agent, and notes on the way what the rules will want to look at. */
export class Expander {
  readonly notes = { texts: new Set<Fragment>(), unfilled: [] as Unfilled[], openFences: [] as OpenFence[] };
  readonly #agent: AgentSpec;
  readonly #manifest: Manifest;
  readonly #sources: Sources;
  readonly #conditions: Conditions;
  readonly #report: Report;
  readonly #vocabulary: Vocabulary;
  readonly #textNames: ReadonlySet<string>;
  readonly #included = new Map<Fragment, Expansion>();
  readonly #work = { segments: 0 };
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
    this.#textNames = new Set(agent.targets.flatMap(({ name }) => manifest.targets.get(name)?.runtimeVariables ?? []));
  }

  /** A listed fragment as it goes into a prompt: trimmed, if the agent trims. */
  bodyOf({ parsed, ref }: ListedFragment): Expansion & MappedText {
    const whole = this.expand(parsed, [{ ref }]);
    const { segments, text } = mappedText(this.#agent.trims ? trimBlankLines(whole.segments) : whole.segments);
    // An include in the middle of a line can turn a closing fence into an opening one.
    const opened = whole.includes.size && !whole.openFence && !this.#hasOpenInclude && outlineOf(text).openFence;
    const [marker] = opened ? new SourceMap(segments).slice(opened.start, opened.end) : [];
    return { ...whole, segments, text, openFence: marker?.includedAt?.[0] ?? marker?.origin ?? whole.openFence };
  }

  expand(fragment: Fragment, chain: readonly Link[]): Expansion {
    const { tree, problems, spanOf } = fragment;
    problems.forEach(this.#report);
    this.notes.texts.add(fragment);
    const writer = new SegmentWriter(fragment, this.#work);
    const openFence = tree.openFence && spanOf(tree.openFence);
    const walk: Walk = { fragment, chain, writer, includes: new Map(), openFence, height: 0, unknownNames: 0 };
    this.#visit(tree.children, walk);
    return { segments: writer.finish(), openFence: walk.openFence, includes: walk.includes, height: walk.height };
  }

  #visit(nodes: readonly TreeNode[], walk: Walk): void {
    for (const node of nodes) {
      if (node.type === 'placeholder') this.#visitPlaceholder(node, walk);
      else if (node.type === 'include') this.#visitInclude(node, walk);
      else if (node.type === 'note') walk.writer.replace(node, []);
      else if (node.type === 'jinja')
        walk.writer.replace(node, [{ kind: 'jinja', text: textOf(node), origin: walk.fragment.spanOf(node) }]);
      else this.#visit(node.children, walk);
    }
  }

  #visitPlaceholder(node: PlaceholderNode, walk: Walk): void {
    if (this.#manifest.literal.has(node.name) || walk.unknownNames > MOST_PER_CODE_AND_FILE) return;
    const reading = recognize(node, this.#vocabulary);
    const at = walk.fragment.spanOf(node);
    if (node.isEscaped && needsEscape(reading)) walk.writer.dropBackslashBefore(node);
    else if (reading.kind === 'placeholder') walk.writer.replace(node, this.#fill(node, at));
    else if (
      reading.kind !== 'text' &&
      !(node.spelling === '${NAME}' && reading.kind === 'unknown' && this.#textNames.has(node.name))
    ) {
      this.notes.unfilled.push({ ...reading, node, at });
      walk.unknownNames += Number(needsEscape(reading));
    }
  }

  #fill(node: PlaceholderNode, origin: Span): Segment[] {
    const { name } = node;
    const placeholder = this.#manifest.placeholders.get(name);
    // A var named after a built-in fills it under each of its names.
    const names = placeholder ? [name, placeholder.name, ...placeholder.aliases] : [name];
    const variable = names.map((other) => this.#agent.vars.get(other)).find(Boolean);
    if (variable) return [{ kind: 'var', text: variable.value, origin, name, definedAt: variable.at }];
    const text = this.#agent.spelling ? spell(name, this.#agent.spelling) : textOf(node);
    return placeholder ? [{ kind: 'placeholder', text, origin, name, placeholder }] : [];
  }

  #visitInclude(node: IncludeNode, walk: Walk): void {
    if (node.isEscaped) {
      walk.writer.dropBackslashBefore(node);
      return;
    }
    const at = walk.fragment.spanOf(node);
    const included = this.#include(node, at, walk.chain);
    walk.writer.replace(node, included ? includedFrom(at, included.segments) : []);
    for (const [file, site] of included?.includes ?? []) if (!walk.includes.has(file)) walk.includes.set(file, site);
    walk.height = Math.max(walk.height, (included?.height ?? 0) + 1);
    if (!included?.openFence) return;
    this.#hasOpenInclude = true;
    if (node.source.text.slice(node.end).trim()) this.notes.openFences.push({ at: included.openFence, followedBy: at });
    else walk.openFence ??= included.openFence;
  }

  #include(node: IncludeNode, at: Span, chain: readonly Link[]): Expansion | undefined {
    const from = chain.at(-1)?.ref.name ?? '';
    const ref = this.#sources.file({ value: includedName(from, node), at }, this.#report, posix.dirname(from));
    const fragment = ref && this.#sources.fragment(ref, at, this.#report);
    if (!ref || !fragment || !this.#isWanted(fragment, at)) return undefined;
    const repeated = chain.findIndex((link) => link.ref.realPath === ref.realPath);
    if (repeated !== -1) {
      this.#report(includeCycle(chain.slice(repeated), at));
      return undefined;
    }
    let expansion = this.#included.get(fragment);
    if (chain.length + (expansion?.height ?? 0) > MAX_CHAIN_DEPTH) {
      const message = `includes go over ${MAX_CHAIN_DEPTH} deep`;
      throw new Refusal({ code: 'limit-exceeded', at, message, help: 'shorten the chain' });
    }
    if (!expansion) {
      const whole = this.expand(fragment, [...chain, { ref, includedAt: at }]);
      expansion = { ...whole, segments: trimBlankLines(whole.segments) };
      this.#included.set(fragment, expansion);
    }
    return { ...expansion, includes: new Map([[fragment, at], ...expansion.includes]) };
  }

  #isWanted({ requirements }: Fragment, at: Span): boolean {
    const when = whenOf(this.#conditions.clauses(requirements));
    if (typeof when === 'boolean') return when;
    this.#report({
      code: 'frontmatter-invalid',
      at: requirements[0]?.key.at,
      message: 'an included file cannot depend on a run-time flag or a target',
      related: [{ at, message: 'it is included here' }],
      help: 'list it under `fragments` instead',
    });
    return true;
  }
}

function includedFrom(at: Span, segments: readonly Segment[]): Segment[] {
  const direct = [at];
  return segments.map((segment) => ({
    ...segment,
    includedAt: segment.includedAt ? [...segment.includedAt, at] : direct,
  }));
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
