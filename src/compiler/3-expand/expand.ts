import { Refusal, type Report } from '../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH, MAX_NESTING } from '../../base/limits.js';
import { NOWHERE, type Span } from '../../base/source-file.js';
import { LimitError, WrongValue } from '../../runtime/expr/data.js';
import type { Expr } from '../../runtime/expr/expr.js';
import { nestedTooDeep } from '../1-parse/fragment/pair-tags.js';
import type { Conditions } from '../2-link/conditions.js';
import type { LinkedAgent } from '../2-link/index.js';
import { type Vocabulary, vocabularyOf } from '../2-link/recognize.js';
import type { Sources } from '../2-link/sources.js';
import { buildContext, evaluate } from '../language/exprs.js';
import type { Fragment } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import type { Segment } from '../model/segments.js';
import type { TreeNode } from '../model/tree.js';
import { copyOf, type Scope } from './logic/bound.js';
import { visitFor } from './logic/visit-for.js';
import { visitIf } from './logic/visit-if.js';
import { printed } from './logic/visit-print.js';
import { visitSet } from './logic/visit-set.js';
import { SegmentWriter } from './segment-writer.js';
import { firstLineOf, trimBranches } from './trim-branches.js';
import { visitInclude } from './visit-include.js';
import { visitForeign, visitPlaceholder } from './visit-placeholder.js';
import type { Expanding, Expansion, Link, Walk } from './walk.js';

/** Each `elif` is a level of its own in prompt.json. */
function refuseDeepLogic(segments: readonly Segment[]): void {
  const depths = [0];
  for (const segment of segments) {
    if (segment.kind !== 'tag') continue;
    const depth = segment.role === 'if' || segment.role === 'for' ? depths.at(-1) : depths.pop();
    if (segment.role !== 'end') depths.push((depth ?? 0) + Number(segment.role === 'for' || segment.when !== true));
    if ((depths.at(-1) ?? 0) > MAX_NESTING) throw new Refusal(nestedTooDeep(segment.origin));
  }
}

/** Expands the texts of one agent. */
export class Expander implements Expanding {
  readonly notes: Expanding['notes'] = { texts: new Set(), unfilled: [], foreign: [], openFences: [], branches: [] };
  readonly agent: AgentSpec;
  readonly manifest: Manifest;
  readonly sources: Sources;
  readonly conditions: Conditions;
  readonly report: Report;
  readonly #project: Project;
  readonly #trimmed = new Map<Fragment, Expansion>();
  readonly #untrimmed = new Map<Fragment, Expansion>();
  readonly #summaries = new Map<string, readonly Segment[]>();
  readonly #work = { segments: 0 };
  readonly #context = buildContext();
  #vocabulary: Vocabulary | undefined;

  constructor({ agent, sources, conditions }: LinkedAgent, project: Project, report: Report) {
    const { manifest } = project;
    this.agent = agent;
    this.manifest = manifest;
    this.sources = sources;
    this.conditions = conditions;
    this.report = report;
    this.#project = project;
  }

  get vocabulary(): Vocabulary {
    this.#vocabulary ??= vocabularyOf(this.agent, this.manifest);
    return this.#vocabulary;
  }

  /** A text that nothing includes: a listed fragment, a title or an attachment. */
  expandWhole(fragment: Fragment, ref: Link['ref']): Expansion {
    const whole = this.#walk(fragment, [{ ref }], copyOf());
    refuseDeepLogic(whole.segments);
    for (const branch of whole.branches) this.notes.branches.push(branch);
    return whole;
  }

  expand(fragment: Fragment, chain: readonly Link[], scope: Scope, trims: boolean): Expansion {
    const at = chain.at(-1)?.includedAt ?? NOWHERE;
    // It may use what a loop or a `set` has named, and then it can differ each time.
    const included = scope.names.size ? undefined : trims ? this.#trimmed : this.#untrimmed;
    let expansion = included?.get(fragment);
    if (chain.length - 1 + (expansion?.height ?? 0) > MAX_CHAIN_DEPTH) {
      const message = `includes go over ${MAX_CHAIN_DEPTH} deep`;
      throw new Refusal({ code: 'limit-exceeded', at, message, help: 'shorten the chain' });
    }
    if (!expansion) {
      const whole = this.#walk(fragment, chain, copyOf(scope));
      refuseDeepLogic(whole.segments);
      expansion = trims ? { ...whole, segments: trimBranches(whole.segments, this.conditions.space, at) } : whole;
      included?.set(fragment, expansion);
    }
    return expansion;
  }

  #walk(fragment: Fragment, chain: readonly Link[], scope: Scope): Expansion {
    const { tree, spanOf } = fragment;
    fragment.problems.forEach(this.report);
    this.notes.texts.add(fragment);
    const writer = new SegmentWriter(fragment, this.#work, tree.start);
    // With tags in code, the fences of several branches stand in one text, so only the expanded text can tell.
    const openFence = tree.openFence && !fragment.hasLogicInCode ? spanOf(tree.openFence) : undefined;
    const found = { includes: new Map(), branches: [], openFence, height: 0, unknownNames: 0 };
    this.visit(tree.children, { expanding: this, fragment, chain, scope, writer, isLive: true, within: true, found });
    return {
      segments: writer.finish(tree.end),
      openFence: found.openFence,
      includes: found.includes,
      branches: found.branches,
      height: found.height,
    };
  }

  readonly visit = (nodes: readonly TreeNode[], walk: Walk): void => {
    for (const node of nodes) {
      if (node.type === 'placeholder') visitPlaceholder(node, walk);
      else if (node.type === 'print') walk.writer.replace(node, printed(node.expr, node.marks, walk));
      else if (node.type === 'set') visitSet(node, walk);
      else if (node.type === 'foreign') visitForeign(node, walk);
      else if (node.type === 'include') visitInclude(node, walk);
      else if (node.type === 'if') visitIf(node, walk);
      else if (node.type === 'for') visitFor(node, walk);
      else if (node.type === 'note' || node.type === 'backslash') walk.writer.replace(node, []);
      else if ('children' in node) this.visit(node.children, walk);
    }
  };

  evaluate(expr: Expr, at: Span): ReturnType<Expanding['evaluate']> {
    try {
      return { value: evaluate(expr, this.#context) };
    } catch (error) {
      if (error instanceof WrongValue) return { failure: error.message };
      if (!(error instanceof LimitError)) throw error;
      throw new Refusal({
        code: 'limit-exceeded',
        at,
        message: `the agent cannot be built: ${error.message}`,
        help: 'make the value smaller',
      });
    }
  }

  summaryOf(name: string): readonly Segment[] {
    const declared = this.#project.declarations.find(({ spec }) => spec.kind === 'tool' && spec.name === name);
    if (declared && !this.#summaries.has(name)) {
      // A description may list the tools itself, and then meets its own summary while it is being made.
      this.#summaries.set(name, []);
      const { space } = this.conditions;
      const { segments } = this.expandWhole(declared.content, declared.ref);
      this.#summaries.set(name, firstLineOf(trimBranches(segments, space, declared.at), space, declared.at));
    }
    return this.#summaries.get(name) ?? [];
  }
}
