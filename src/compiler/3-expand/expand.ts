import { Refusal, type Report } from '../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH, MAX_NESTING } from '../../base/limits.js';
import { NOWHERE, textOf } from '../../base/source-file.js';
import { nestedTooDeep } from '../1-parse/fragment/pair-tags.js';
import type { Conditions } from '../2-link/conditions.js';
import type { LinkedAgent } from '../2-link/index.js';
import { type Vocabulary, vocabularyOf } from '../2-link/recognize.js';
import type { Sources } from '../2-link/sources.js';
import type { Fragment } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import type { Segment } from '../model/segments.js';
import type { TreeNode } from '../model/tree.js';
import { firstLineOf, trimBranches } from '../model/trim-branches.js';
import { Lists, type Scope } from './lists.js';
import { SegmentWriter } from './segment-writer.js';
import { visitInclude } from './visit-include.js';
import { visitFor, visitIf } from './visit-logic.js';
import { visitField, visitForeign, visitPlaceholder } from './visit-placeholder.js';
import type { Expanding, Expansion, Link, Walk } from './walk.js';

const NO_SCOPE: Scope = new Map();

/** Each `elif` is a level of its own in prompt.json. */
function refuseDeepLogic(segments: readonly Segment[]): void {
  const depths = [0];
  for (const segment of segments) {
    if (segment.kind !== 'tag') continue;
    const depth = segment.role === 'if' || segment.role === 'for' ? depths.at(-1) : depths.pop();
    if (segment.role !== 'end') depths.push((depth ?? 0) + Number(segment.when !== true));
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
  readonly lists: Lists;
  readonly report: Report;
  readonly #project: Project;
  readonly #included = new Map<Fragment, Expansion>();
  readonly #summaries = new Map<string, readonly Segment[]>();
  readonly #work = { segments: 0 };
  #vocabulary: Vocabulary | undefined;

  constructor({ agent, sources, conditions }: LinkedAgent, project: Project, report: Report) {
    const { manifest } = project;
    this.agent = agent;
    this.manifest = manifest;
    this.sources = sources;
    this.conditions = conditions;
    this.report = report;
    this.lists = new Lists(agent, manifest, conditions, (tool) => this.#summaryOf(tool));
    this.#project = project;
  }

  get vocabulary(): Vocabulary {
    this.#vocabulary ??= vocabularyOf(this.agent, this.manifest);
    return this.#vocabulary;
  }

  /** A text that nothing includes: a listed fragment, a title, a description, a reminder or a template. */
  expandWhole(fragment: Fragment, ref: Link['ref']): Expansion {
    const whole = this.#walk(fragment, [{ ref }], NO_SCOPE);
    refuseDeepLogic(whole.segments);
    for (const branch of whole.branches) this.notes.branches.push(branch);
    return whole;
  }

  expand(fragment: Fragment, chain: readonly Link[], scope: Scope = NO_SCOPE): Expansion {
    const at = chain.at(-1)?.includedAt ?? NOWHERE;
    // In a loop it may use the item, so it can differ each time.
    let expansion = scope.size ? undefined : this.#included.get(fragment);
    if (chain.length - 1 + (expansion?.height ?? 0) > MAX_CHAIN_DEPTH) {
      const message = `includes go over ${MAX_CHAIN_DEPTH} deep`;
      throw new Refusal({ code: 'limit-exceeded', at, message, help: 'shorten the chain' });
    }
    if (!expansion) {
      const whole = this.#walk(fragment, chain, scope);
      refuseDeepLogic(whole.segments);
      expansion = { ...whole, segments: trimBranches(whole.segments, this.conditions.space, at) };
      if (!scope.size) this.#included.set(fragment, expansion);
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
      else if (node.type === 'field') visitField(node, walk);
      else if (node.type === 'foreign') visitForeign(node, walk);
      else if (node.type === 'include') visitInclude(node, walk);
      else if (node.type === 'if') visitIf(node, walk);
      else if (node.type === 'for') visitFor(node, walk);
      else if (node.type === 'note' || node.type === 'backslash') walk.writer.replace(node, []);
      else if (node.type === 'jinja')
        walk.writer.replace(node, [{ kind: 'jinja', text: textOf(node), origin: walk.fragment.spanOf(node) }]);
      else if ('children' in node) this.visit(node.children, walk);
    }
  };

  /** The first line of a tool's description. */
  #summaryOf(name: string): readonly Segment[] {
    const declared = this.#project.declarations.tools.get(name);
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
