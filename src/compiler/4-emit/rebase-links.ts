import { posix } from 'node:path';
import { ProjectTree } from '../../base/files/project-tree.js';
import { asDestination, InlineReader, type PathMention, pathFrom } from '../../base/markdown/links.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import type { PlacedTarget } from '../model/built-agent.js';
import { allSegmentsOf, branchingText } from '../model/logic.js';
import type { Project } from '../model/project.js';
import { joinSegments, mappedText, type Segment, SourceMap } from '../model/segments.js';

function rebased(
  segments: readonly Segment[],
  folder: string,
  worksAsItIs: (link: string, target: string) => boolean,
  tree: ProjectTree,
  { ask }: Project,
): Segment[] | undefined {
  const text = joinSegments(segments);
  if (!/\][(:]/.test(text)) return undefined;
  const map = new SourceMap(segments);
  const rewritten = (link: PathMention): Segment[] => {
    const replaced = map.slice(link.start, link.end);
    const [first] = replaced;
    if (!first?.origin || replaced.some(({ kind }) => kind !== 'text' && kind !== 'var')) return [];
    const source = tree.pathOf(first.origin.source.path);
    const target = source && tree.follow(posix.dirname(source), link.path);
    if (!target || !tree.has(target) || worksAsItIs(link.path, target)) return [];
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

/**
 * Rewrites each link that works only beside the file where it was written, so that it works from the output at `path`.
 * With `rebaseLinks: true`, so is one that would lead to another file from there. Returns `fragments` if none changes.
 */
export function rebaseLinks(
  fragments: readonly ExpandedFragment[],
  path: string,
  { target, options, frame }: PlacedTarget,
  { agent, space }: AgentText,
  project: Project,
): readonly ExpandedFragment[] {
  const setting = options.get('rebaseLinks')?.boolean;
  if (setting === false || !target.options.rebaseLinks) return fragments;
  const tree = new ProjectTree(project.files, project.outputPaths);
  const folder = posix.dirname(tree.pathOf(path) ?? '/');
  const worksAsItIs = (link: string, meant: string): boolean => {
    const reached = tree.follow(folder, link);
    return reached === meant || (!setting && tree.has(reached));
  };
  const result = fragments.map((fragment) => {
    // The links of an agent's `source` were written for the place of its output.
    if (!setting && fragment.listed.parsed === frame?.fragment) return fragment;
    const segments = rebased(allSegmentsOf(fragment), folder, worksAsItIs, tree, project);
    if (!segments) return fragment;
    return {
      ...fragment,
      ...(fragment.template ? branchingText(segments, space.defaults, agent.trims) : mappedText(segments)),
    };
  });
  return result.every((fragment, index) => fragment === fragments[index]) ? fragments : result;
}
