import { MAX_OUTPUT_BYTES } from '../../base/limits.js';
import { outlineOf } from '../../base/markdown/outline.js';
import type { Ask } from '../../base/memo.js';
import type { Located, Span } from '../../base/source-file.js';
import { parseTitle } from '../1-parse/fragment/parse.js';
import type { ExpandedFragment, ListedFragment } from '../model/agent.js';
import { all, any, not, type When, whenOf } from '../model/conditions.js';
import { branchingText } from '../model/logic.js';
import type { Entry } from '../model/manifest.js';
import { generated, type MappedText, type Segment, SourceMap } from '../model/segments.js';
import type { Expander } from './expand.js';
import { tooLarge } from './segment-writer.js';
import { shiftHeadings } from './shift-headings.js';
import { trimBranches, whenFilled } from './trim-branches.js';

/** An include in the middle of a line, or a branch, can turn a closing fence into an opening one. */
export function fenceLeftOpen({ segments, text }: MappedText): Span | undefined {
  const opened = outlineOf(text).openFence;
  const [marker] = opened ? new SourceMap(segments).slice(opened.start, opened.end) : [];
  return marker?.includedAt?.[0] ?? marker?.origin;
}

function withTitle(title: Located<string>, body: readonly Segment[], expander: Expander, ask: Ask): Segment[] {
  const { agent, conditions } = expander;
  const { segments } = expander.expandWhole(parseTitle(title, ask, expander.manifest.logic), {
    name: '',
    realPath: '',
  });
  const trimmed = agent.trims ? trimBranches(body, conditions.space, title.at) : body;
  return [
    generated('## ', title.at),
    ...segments,
    { kind: 'generated', text: '\n\n', origin: title.at, endsTitle: true },
    ...trimmed,
  ];
}

/** The text of each listed fragment that can reach a prompt. */
export function expandFragments(list: readonly ListedFragment[], expander: Expander, ask: Ask): ExpandedFragment[] {
  const { agent, conditions, notes } = expander;
  const { space } = conditions;
  const titled = new Map<Entry, When>();
  let length = 0;
  return list.flatMap((listed): ExpandedFragment[] => {
    const { entry, parsed, clauses } = listed;
    const whenListed = whenOf(clauses);
    if (whenListed === false) return [];
    const fencesBefore = notes.openFences.length;
    const whole = expander.expandWhole(parsed, listed.ref);
    const { includes, branches } = whole;
    const segments = entry.headingOffset ? shiftHeadings(whole.segments, entry.headingOffset) : whole.segments;
    const body = branchingText(segments, space.defaults, agent.trims);
    length += (body.template ?? body).text.length + agent.separator.length;
    if (length - agent.separator.length > MAX_OUTPUT_BYTES) throw tooLarge(entry.path.at);

    const isFilled = !agent.trims || (body.template ? whenFilled(segments, space) : body.text !== '');
    const when = all([whenListed, isFilled]);
    if (when === false) return [];
    const mayOpenFence =
      (includes.size || parsed.hasTags || parsed.hasLogicInCode) &&
      !body.template &&
      notes.openFences.length === fencesBefore;
    const openFence = whole.openFence ?? (mayOpenFence ? fenceLeftOpen(body) : undefined);
    const fragment = {
      segments: body.segments,
      text: body.text,
      template: body.template,
      listed,
      when,
      openFence,
      includes,
      branches,
    };
    if (!entry.title) return [fragment];

    // A glob's title goes above whichever of its files comes first, and that may depend on flags.
    const hasTitleAlready = titled.get(entry) ?? false;
    titled.set(entry, any([hasTitleAlready, when]));
    const headed = branchingText(withTitle(entry.title, segments, expander, ask), space.defaults, agent.trims);
    return [
      { ...fragment, ...headed, when: all([when, not(hasTitleAlready)]) },
      { ...fragment, when: all([when, hasTitleAlready]) },
    ].filter((variant) => variant.when !== false);
  });
}
