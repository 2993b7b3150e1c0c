import { posix } from 'node:path';
import { ProjectTree } from '../../base/files/project-tree.js';
import { asDestination, InlineReader, type PathMention, pathFrom } from '../../base/markdown/links.js';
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
  const map = new SourceMap(segments);
  const rewritten = (link: PathMention): Segment[] => {
    const replaced = map.slice(link.start, link.end);
    const [first] = replaced;
    if (!first?.origin || replaced.some(({ kind }) => kind !== 'text' && kind !== 'var')) return [];
    const source = tree.pathOf(first.origin.source.path);
    const target = source && tree.follow(posix.dirname(source), link.path);
    if (!tree.has(target) || target === tree.follow(folder, link.path)) return [];
    const { origin, includedAt } = first;
    return [{ kind: 'escape', text: asDestination(pathFrom(folder, target, link.path)), origin, includedAt, replaced }];
  };
  const result: Segment[][] = [];
  let done = 0;
  for (const link of new InlineReader(text, ask).links((each) => rewritten(each).length > 0)) {
    result.push(map.slice(done, link.start), rewritten(link));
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
