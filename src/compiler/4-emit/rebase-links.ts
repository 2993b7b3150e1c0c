import { posix } from 'node:path';
import { ProjectTree } from '../../base/files/project-tree.js';
import { asDestination, inlineReader, isLinkIn, linkCandidatesIn, pathFrom } from '../../base/markdown/links.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import { allSegmentsOf, branchingText } from '../model/logic.js';
import type { Project } from '../model/project.js';
import { joinSegments, mappedText, type Segment, SourceMap } from '../model/segments.js';

function rebased(
  segments: readonly Segment[],
  folder: string,
  tree: ProjectTree,
  { ask }: Project,
): Segment[] | undefined {
  const text = joinSegments(segments);
  const inlineAt = inlineReader(text, ask);
  const map = new SourceMap(segments);
  const result: Segment[][] = [];
  let done = 0;
  for (const link of linkCandidatesIn(text)) {
    const replaced = map.slice(link.start, link.end);
    const [first] = replaced;
    if (!first?.origin || replaced.some(({ kind }) => kind !== 'text' && kind !== 'var')) continue;
    const source = tree.pathOf(first.origin.source.path);
    const target = source && tree.follow(posix.dirname(source), link.path);
    if (!tree.has(target) || target === tree.follow(folder, link.path) || !isLinkIn(inlineAt, link)) continue;
    const { origin, includedAt } = first;
    const way = asDestination(pathFrom(folder, target, link.path));
    result.push(map.slice(done, link.start), [{ kind: 'escape', text: way, origin, includedAt, replaced }]);
    done = link.end;
  }
  return result.length ? [...result.flat(), ...map.slice(done, text.length)] : undefined;
}

/** Rewrites each link that works beside the file where it was written, so that it works from the output at `path`. */
export function rebaseLinks(
  fragments: readonly ExpandedFragment[],
  path: string,
  { agent, space }: AgentText,
  project: Project,
): ExpandedFragment[] {
  const tree = new ProjectTree(project.files, project.outputPaths);
  const folder = posix.dirname(tree.pathOf(path) ?? '/');
  return fragments.map((fragment) => {
    const segments = rebased(allSegmentsOf(fragment), folder, tree, project);
    if (!segments) return fragment;
    return {
      ...fragment,
      ...(fragment.template ? branchingText(segments, space.defaults, agent.trims) : mappedText(segments)),
    };
  });
}
