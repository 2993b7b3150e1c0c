import { MAX_OUTPUT_BYTES } from '../../base/limits.js';
import type { Ask } from '../../base/memo.js';
import type { Located } from '../../base/source-file.js';
import { parseTitle } from '../1-parse/fragment/parse.js';
import type { ExpandedFragment, ListedFragment } from '../model/agent.js';
import { all, any, not, type When, whenOf } from '../model/conditions.js';
import type { AgentSpec, Entry } from '../model/manifest.js';
import { mappedText, type Segment } from '../model/segments.js';
import type { Expander } from './expand.js';
import { tooLarge } from './segment-writer.js';
import { shiftHeadings } from './shift-headings.js';

function titleSegments(title: Located<string>, expander: Expander, ask: Ask): Segment[] {
  const { segments } = expander.expand(parseTitle(title, ask), [{ ref: { name: '', realPath: '' } }]);
  const origin = title.at;
  return [{ kind: 'generated', text: '## ', origin }, ...segments, { kind: 'generated', text: '\n\n', origin }];
}

/** The text of each listed fragment that can reach a prompt. */
export function expandFragments(
  list: readonly ListedFragment[],
  agent: AgentSpec,
  expander: Expander,
  ask: Ask,
): ExpandedFragment[] {
  const titled = new Map<Entry, When>();
  let length = 0;
  return list.flatMap((listed): ExpandedFragment[] => {
    const when = whenOf(listed.clauses);
    if (when === false) return [];
    const { entry } = listed;
    const { segments, text, openFence, includes } = expander.bodyOf(listed);
    const body = entry.headingOffset ? mappedText(shiftHeadings(segments, entry.headingOffset)) : { segments, text };
    length += body.text.length + agent.separator.length;
    if (length - agent.separator.length > MAX_OUTPUT_BYTES) throw tooLarge(entry.path.at);
    if (agent.trims && !body.text) return [];
    const fragment = { segments: body.segments, text: body.text, listed, when, openFence, includes };
    if (!entry.title) return [fragment];

    // A glob's title goes above whichever of its files comes first, and that may depend on flags.
    const hasTitleAlready = titled.get(entry) ?? false;
    titled.set(entry, any([hasTitleAlready, when]));
    const withTitle = mappedText([...titleSegments(entry.title, expander, ask), ...body.segments]);
    return [
      { ...fragment, ...withTitle, when: all([when, not(hasTitleAlready)]) },
      { ...fragment, when: all([when, hasTitleAlready]) },
    ].filter((variant) => variant.when !== false);
  });
}
