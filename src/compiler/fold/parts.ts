import type { Report } from '../../source/diagnostic.js';
import { MAX_OUTPUT_BYTES } from '../../source/limits.js';
import type { Located, Span } from '../../source/source-file.js';
import { all, any, not, type When } from '../conditions/logic.js';
import { whenOf } from '../conditions/resolve.js';
import type { Slot } from '../link/link.js';
import type { AgentSpec, Entry } from '../manifest/model.js';
import { type Expander, tooLarge } from './expand.js';
import { joinSegments, type Segment } from './segments.js';
import { shiftHeadings } from './shift-headings.js';
import { expandSnippet } from './snippet.js';

export interface Passage {
  readonly text: string;
  readonly segments: readonly Segment[];
}

/** A fragment as it goes into an agent's prompt, in the cases where `when` holds. */
export interface Part extends Passage {
  readonly slot: Slot;
  readonly when: When;
  readonly openFence: Span | undefined;
  readonly includes: ReadonlyMap<string, Span>;
}

export function passageOf(segments: readonly Segment[]): Passage {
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

/** The text of each slot that can reach a prompt. */
export function partsOf(slots: readonly Slot[], agent: AgentSpec, expander: Expander, report: Report): Part[] {
  const titled = new Map<Entry, When>();
  let length = 0;
  return slots.flatMap((slot): Part[] => {
    const when = whenOf(slot.clauses);
    if (when === false) return [];
    const { entry } = slot;
    const { segments, text, openFence, includes } = expander.bodyOf(slot.fragment, slot);
    const body = entry.headingOffset ? passageOf(shiftHeadings(segments, entry.headingOffset)) : { segments, text };
    length += body.text.length + agent.separator.length;
    if (length - agent.separator.length > MAX_OUTPUT_BYTES) throw tooLarge(entry.path.at);
    if (agent.trims && !body.text) return [];
    const part = { segments: body.segments, text: body.text, slot, when, openFence, includes };
    if (!entry.title) return [part];

    // A glob's title goes above whichever of its files comes first, and that may depend on flags.
    const hasTitleAlready = titled.get(entry) ?? false;
    titled.set(entry, any([hasTitleAlready, when]));
    const withTitle = passageOf([...titleSegments(entry.title, expander, report), ...body.segments]);
    return [
      { ...part, ...withTitle, when: all([when, not(hasTitleAlready)]) },
      { ...part, when: all([when, hasTitleAlready]) },
    ].filter((variant) => variant.when !== false);
  });
}
