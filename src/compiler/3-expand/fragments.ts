import type { Report } from '../../base/diagnostic.js';
import { MAX_OUTPUT_BYTES } from '../../base/limits.js';
import type { Located, Span } from '../../base/source-file.js';
import { whenOf } from '../2-link/conditions.js';
import type { ListedFragment } from '../2-link/link.js';
import { all, any, not, type When } from '../model/conditions.js';
import type { AgentSpec, Entry } from '../model/manifest.js';
import { joinSegments, type Segment } from '../model/segments.js';
import { type Expander, tooLarge } from './expand.js';
import { shiftHeadings } from './shift-headings.js';
import { expandSnippet } from './snippet.js';

export interface MappedText {
  readonly text: string;
  readonly segments: readonly Segment[];
}

/** A fragment as it goes into an agent's prompt, in the cases where `when` holds. */
export interface ExpandedFragment extends MappedText {
  readonly listed: ListedFragment;
  readonly when: When;
  readonly openFence: Span | undefined;
  readonly includes: ReadonlyMap<string, Span>;
}

export function mappedText(segments: readonly Segment[]): MappedText {
  return { segments, text: joinSegments(segments) };
}

function titleSegments({ value, at }: Located<string>, expander: Expander, report: Report): Segment[] {
  const words = expandSnippet(
    { text: value.trim().replace(/\s*\n\s*/g, ' '), name: '', locate: () => at },
    expander,
    report,
  );
  return [{ kind: 'generated', text: '## ', origin: at }, ...words, { kind: 'generated', text: '\n\n', origin: at }];
}

/** The text of each listed that can reach a prompt. */
export function expandFragments(
  list: readonly ListedFragment[],
  agent: AgentSpec,
  expander: Expander,
  report: Report,
): ExpandedFragment[] {
  const titled = new Map<Entry, When>();
  let length = 0;
  return list.flatMap((listed): ExpandedFragment[] => {
    const when = whenOf(listed.clauses);
    if (when === false) return [];
    const { entry } = listed;
    const { segments, text, openFence, includes } = expander.bodyOf(listed.parsed, listed);
    const body = entry.headingOffset ? mappedText(shiftHeadings(segments, entry.headingOffset)) : { segments, text };
    length += body.text.length + agent.separator.length;
    if (length - agent.separator.length > MAX_OUTPUT_BYTES) throw tooLarge(entry.path.at);
    if (agent.trims && !body.text) return [];
    const fragment = { segments: body.segments, text: body.text, listed, when, openFence, includes };
    if (!entry.title) return [fragment];

    // A glob's title goes above whichever of its files comes first, and that may depend on flags.
    const hasTitleAlready = titled.get(entry) ?? false;
    titled.set(entry, any([hasTitleAlready, when]));
    const withTitle = mappedText([...titleSegments(entry.title, expander, report), ...body.segments]);
    return [
      { ...fragment, ...withTitle, when: all([when, not(hasTitleAlready)]) },
      { ...fragment, when: all([when, hasTitleAlready]) },
    ].filter((variant) => variant.when !== false);
  });
}
