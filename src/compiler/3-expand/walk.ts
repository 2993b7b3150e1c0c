import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import type { Value } from '../../runtime/expr/data.js';
import type { Expr } from '../../runtime/expr/expr.js';
import type { Conditions } from '../2-link/conditions.js';
import type { Vocabulary } from '../2-link/recognize.js';
import type { Sources } from '../2-link/sources.js';
import type { BranchUse, Foreign, OpenFence, Unfilled } from '../model/agent.js';
import type { When } from '../model/conditions.js';
import type { Fragment, SourceRef } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import type { TreeNode } from '../model/tree.js';
import type { Scope } from './logic/bound.js';
import type { SegmentWriter } from './segment-writer.js';

/** A file on the way from a listed fragment down to an included one. */
export interface Link {
  readonly ref: Pick<SourceRef, 'name' | 'realPath'>;
  readonly includedAt?: Span;
}

/** A text for one agent: notes out, includes in, vars filled, and the logic that the build can decide decided. */
export interface Expansion {
  readonly segments: readonly Segment[];
  /** The fence that it ends inside. */
  readonly openFence: Span | undefined;
  /** Each file that it includes, at any depth, and the first place that does. */
  readonly includes: ReadonlyMap<Fragment, Span>;
  readonly branches: readonly BranchUse[];
  /** How many includes deep it goes. */
  readonly height: number;
}

/** What is the same for all of one agent's texts. */
export interface Expanding {
  readonly agent: AgentSpec;
  readonly manifest: Manifest;
  readonly sources: Sources;
  readonly conditions: Conditions;
  readonly report: Report;
  /** What the rules will want to look at. */
  readonly notes: {
    readonly texts: Set<Fragment>;
    readonly unfilled: Unfilled[];
    readonly foreign: Foreign[];
    readonly openFences: OpenFence[];
    readonly branches: BranchUse[];
  };
  readonly vocabulary: Vocabulary;
  /** Expands a text that another includes. */
  expand(fragment: Fragment, chain: readonly Link[], scope: Scope, trims: boolean): Expansion;
  /** The first line of a tool's description. */
  summaryOf(tool: string): readonly Segment[];
  /** Works out an expression that needs nothing at run time. */
  evaluate(expr: Expr, at: Span): { readonly value: Value } | { readonly failure: string };
  visit(nodes: readonly TreeNode[], walk: Walk): void;
}

/** A place in the tree of one text. */
export interface Walk {
  readonly expanding: Expanding;
  readonly fragment: Fragment;
  readonly chain: readonly Link[];
  readonly scope: Scope;
  readonly writer: SegmentWriter;
  /** False in a branch that this agent never takes. It is checked, but nothing of it is kept. */
  readonly isLive: boolean;
  /** What the branches and loops around the place ask for, in this text. */
  readonly within: When;
  /** Gathered over the whole text. */
  readonly found: {
    readonly includes: Map<Fragment, Span>;
    openFence: Span | undefined;
    readonly branches: BranchUse[];
    height: number;
    unknownNames: number;
  };
}
