import { asWarnings, type Report } from '../../base/diagnostic.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import type { PlacedTarget } from '../model/built-agent.js';
import type { Case } from '../model/conditions.js';
import { allSegmentsOf, branchingText, textInCase } from '../model/logic.js';
import type { Destination, Output, Prompt } from '../model/output.js';
import type { Project } from '../model/project.js';
import { joinSegments, mappedText } from '../model/segments.js';
import { TARGET } from '../model/subjects.js';
import type { TargetContext } from '../model/target.js';
import { bannerText, withBanner } from './banner.js';
import { emitCopies } from './copies.js';
import { fold } from './fold.js';
import { framed } from './frame.js';
import { foldBranches, inCase, valuesInTarget } from './in-case.js';
import { rebaseLinks } from './rebase-links.js';
import { inRuntimeSpelling } from './runtime-spelling.js';

export interface Emitted {
  readonly fragments: readonly ExpandedFragment[];
  readonly prompt: Prompt;
  readonly values: Case;
  readonly outputs: readonly Output[];
}

export function emitSystemPrompt({ fragments: all, agent, space }: AgentText, file: Destination | undefined): Emitted {
  // The preview asks for other cases than the one that the text was expanded in.
  const fragments = all.map((fragment) =>
    fragment.template ? { ...fragment, ...textInCase(fragment.template, space.defaults, agent.trims) } : fragment,
  );
  const prompt = fold(fragments, agent, space);
  const outputs = file ? [{ ...file, content: prompt.text, segments: prompt.segments, prompt }] : [];
  return { fragments, prompt, values: space.defaults, outputs };
}

function spelledFor(
  fragment: ExpandedFragment,
  placed: PlacedTarget,
  { agent, space }: AgentText,
  report: Report,
): ExpandedFragment {
  const segments = allSegmentsOf(fragment).map((segment) => inRuntimeSpelling(segment, placed, agent, report));
  return {
    ...fragment,
    ...(fragment.template ? branchingText(segments, space.defaults, agent.trims) : mappedText(segments)),
  };
}

function joined(
  fragments: readonly ExpandedFragment[],
  { target }: PlacedTarget,
  text: AgentText,
): Pick<TargetContext, 'fragments' | 'prompt' | 'branches'> {
  const prompt = fold(fragments, text.agent, text.space);
  const isOpen = target.runsJinja && fragments.some(({ when, template }) => template || when !== true);
  return { fragments, prompt, branches: isOpen ? foldBranches(fragments, text) : prompt.segments };
}

/** Writes an agent for one target. */
export function emit(text: AgentText, placed: PlacedTarget, project: Project, report: Report): Emitted {
  const { exists, manifest } = project;
  const { agent, space } = text;
  const { name, target, options } = placed;
  const values = valuesInTarget(placed, text);
  const reachable = inCase(text.fragments, values, space, agent.trims);
  const fragments = target.isRenderedLater
    ? reachable
    : reachable.map((each) => spelledFor(each, placed, text, report));
  const attachments = inCase(text.attachments, new Map([[TARGET, name]]), space, true);

  const whole = joined(fragments, placed, text);
  const asksForBanner = options.get('banner');
  const banner = asksForBanner?.boolean ? bannerText({ agent, fragments }, target.isRenderedLater) : undefined;
  const { outputPaths } = project;
  const parts = { agent, manifest, options, banner, attachments, exists, report, files: project.files, outputPaths };
  const isTyped = placed.frame !== undefined;
  // A mirror's copy in the source's own format has no fault that the source lacks.
  const onProblem = agent.mirror && isTyped ? asWarnings(report) : report;
  const mirrors = agent.mirror && { path: agent.mirror.ref.path, isTranslated: !isTyped };
  const outputs = placed.fileSets.flatMap((files) => {
    const path = files[0]?.path ?? '';
    const rebased = rebaseLinks(fragments, path, placed, text, project);
    const own = rebased === fragments ? whole : joined(rebased, placed, text);
    const contents = target.write({ ...parts, ...own, path, isTyped, report: onProblem });
    const managed = target.managed?.(options, path);
    return files.map((file, index) => {
      // A managed block is only part of a file, so it has no frame.
      const frame = managed ? undefined : placed.frame;
      const usual = contents[index] ?? [];
      const written = frame ? framed(usual, own.prompt, frame, agent.trims, report) : usual;
      const style = target.comments?.[index] ?? 'markdown';
      const segments = asksForBanner && banner ? withBanner(written, banner, style, asksForBanner.at) : written;
      // Where there are companions, the last holds the text.
      const isReadByRuntime = !target.isRenderedLater && index === files.length - 1;
      return {
        ...file,
        content: joinSegments(segments),
        segments,
        prompt: own.prompt,
        managed,
        mirrors,
        isReadByRuntime,
        isCode: target.isRenderedLater,
        dataFormat: index ? undefined : target.dataFormat,
        hasCrlf: frame?.hasCrlf,
      };
    });
  });
  const copies = emitCopies(placed.copies, whole.prompt, project.files, report);
  return {
    fragments,
    prompt: whole.prompt,
    values: new Map([...space.defaults, ...values]),
    outputs: [
      ...outputs,
      ...copies.map((output) => ({
        ...output,
        mirrors: mirrors && output.copy && { path: output.copy.from.path, isTranslated: false },
      })),
    ],
  };
}
