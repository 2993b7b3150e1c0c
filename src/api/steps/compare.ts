import type { Baseline } from '../../snapshot/compare/baseline.js';
import { compareAgents, withUnchanged } from '../../snapshot/compare/compare.js';
import type { Comparison } from '../../snapshot/result.js';
import type { OpenedProject } from '../context/project.js';
import type { Compiled } from './compile.js';
import { lastBuildOf } from './last-build.js';
import type { Previous } from './previous.js';

export function compareWith(compilation: Compiled, baseline: Baseline, showsNewTexts: boolean): Comparison {
  const count = compilation.project?.count;
  if (!count) return { agents: [], edits: [] };
  const { snapshots, unchanged, isWholeProject } = compilation;
  const { agents, edits } = compareAgents(baseline, snapshots, { isWholeProject, showsNewTexts }, count);
  return { agents: withUnchanged(agents, unchanged), edits };
}

/** What has changed since the previous build. */
export function compare(
  compilation: Compiled,
  previous: Previous,
  project: OpenedProject,
  { showsNewTexts = false }: { readonly showsNewTexts?: boolean } = {},
): Comparison {
  return compareWith(compilation, lastBuildOf(compilation, previous, project), showsNewTexts);
}
