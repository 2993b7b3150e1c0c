import { posix, resolve } from 'node:path';
import { ProjectTree } from '../../base/files/project-tree.js';
import { asDestination, InlineReader, type PathMention, pathFrom } from '../../base/markdown/links.js';
import type { SourceFile } from '../../base/source-file.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import type { PlacedTarget } from '../model/built-agent.js';
import { allSegmentsOf, branchingText } from '../model/logic.js';
import type { Project } from '../model/project.js';
import { joinSegments, mappedText, type Segment, SourceMap } from '../model/segments.js';

/** A link's new destination, given the file that it was written in. Nothing if it stays. */
type Rebase = (link: PathMention, writtenIn: SourceFile) => string | undefined;

/** Cursor's own kind of link, which counts from the project's root. */
const CURSOR_LINK = /(?<=\]\()mdc:(?![a-z]+:)[^\s()#]+/g;

function rebased(segments: readonly Segment[], rebase: Rebase, { ask }: Project): Segment[] | undefined {
  const text = joinSegments(segments);
  if (!/\][(:]/.test(text)) return undefined;
  const map = new SourceMap(segments);
  const rewritten = (link: PathMention): Segment[] => {
    const replaced = map.slice(link.start, link.end);
    const [first] = replaced;
    if (!first?.origin || replaced.some(({ kind }) => kind !== 'text' && kind !== 'var')) return [];
    const { origin, includedAt } = first;
    const destination = rebase(link, origin.source);
    return destination ? [{ kind: 'escape', text: destination, origin, includedAt, replaced }] : [];
  };
  const inline = new InlineReader(text, ask);
  const changes = (link: PathMention): boolean => rewritten(link).length > 0;
  const cursorLinks = Array.from(text.matchAll(CURSOR_LINK), ({ 0: path, index }) => ({
    path,
    start: index,
    end: index + path.length,
  })).filter((link) => changes(link) && inline.nodesAt(link.start)?.some(({ destination }) => destination));
  const result: Segment[][] = [];
  let done = 0;
  for (const link of [...inline.links(changes), ...cursorLinks].sort((a, b) => a.start - b.start)) {
    result.push(map.slice(done, link.start), rewritten(link));
    done = link.end;
  }
  return result.length ? [...result.flat(), ...map.slice(done, text.length)] : undefined;
}

/**
 * Rewrites each link that works only beside the file where it was written, so that it works from the output at `path`.
 * So is one that would lead to another file from there, in a source or with `rebaseLinks: true`.
 * Returns `fragments` if none changes.
 */
export function rebaseLinks(
  fragments: readonly ExpandedFragment[],
  path: string,
  { target, options, frame, linksFrom }: PlacedTarget,
  { agent, space }: AgentText,
  project: Project,
): readonly ExpandedFragment[] {
  const setting = options.get('rebaseLinks')?.boolean;
  if (setting === false || !target.options.rebaseLinks) return fragments;
  const tree = new ProjectTree(project.files, project.outputPaths);
  const folder = posix.dirname(tree.pathOf(path) ?? '/');
  const { mirror } = agent;
  const folderOf = (file: string): string => posix.dirname(tree.pathOf(file) ?? '/');
  const isCopyOf = (meant: string, reached: string | undefined): boolean =>
    project.copiesOf(resolve(project.files.host.root, `.${meant}`)).some((copy) => tree.pathOf(copy) === reached);
  const rebase: Rebase = ({ path: link }, writtenIn) => {
    if (link.startsWith('mdc:')) {
      const root = tree.pathOf(posix.join(project.manifest.root?.value ?? '.', mirror?.home ?? '.'));
      const meant = root && !frame && !path.endsWith('.mdc') ? tree.follow(root, link.slice('mdc:'.length)) : undefined;
      return meant && pathFrom(folder, meant, link);
    }
    const asAdopted = writtenIn === linksFrom?.source ? tree.follow(folderOf(linksFrom.path), link) : undefined;
    const isAdopted = tree.has(asAdopted);
    const source = tree.pathOf(writtenIn.path);
    const meant = isAdopted ? asAdopted : source && tree.follow(posix.dirname(source), link);
    const reached = tree.follow(folder, link);
    if (!meant || reached === meant || !tree.has(meant)) return undefined;
    const worksAsItIs = mirror ? isCopyOf(meant, reached) : !setting && !isAdopted && tree.has(reached);
    return worksAsItIs ? undefined : asDestination(pathFrom(folder, meant, link));
  };
  const result = fragments.map((fragment) => {
    // The links of an agent's `source` were written for the place of its output.
    if (!setting && !mirror && fragment.listed.parsed === frame?.fragment) return fragment;
    const segments = rebased(allSegmentsOf(fragment), rebase, project);
    if (!segments) return fragment;
    return {
      ...fragment,
      ...(fragment.template ? branchingText(segments, space.defaults, agent.trims) : mappedText(segments)),
    };
  });
  return result.every((fragment, index) => fragment === fragments[index]) ? fragments : result;
}
