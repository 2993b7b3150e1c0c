import { commonPrefixLength } from '../../base/common-text.js';
import type { SourceFile } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import { type MappedText, mappedText, type Segment } from '../../compiler/model.js';
import { lineLike, type Reason, reasonFor, unmapped } from '../unmapped.js';
import type { AgentSources } from './agent-sources.js';
import { mapFragment } from './map-fragment.js';
import { splitAmong } from './split-fragments.js';

interface TextMapping {
  readonly sources: AgentSources;
  readonly prefersOutside: boolean;
  /** The edited file, for messages. */
  readonly file: SourceFile;
  /** What the target writes in front of the prompt, such as a banner. */
  readonly lead: readonly Segment[];
}

function fragmentsIn(segments: readonly Segment[]): MappedText[] {
  const groups: Segment[][] = [[]];
  for (const segment of segments) {
    if (segment.kind === 'separator') groups.push([]);
    else groups.at(-1)?.push(segment);
  }
  return groups.map(mappedText);
}

/** The edits of the sources that turn a prompt into `edited`. Their text is not escaped yet. */
export function mapText(segments: readonly Segment[], edited: string, mapping: TextMapping): TextEdit[] {
  const { sources, file, lead } = mapping;
  const { separator, trims } = sources.built.agent;
  const refuse = (offset: number, reason: Reason): never => {
    throw unmapped(lineLike(file, edited, offset), reason);
  };
  const leadText = mappedText(lead).text;
  if (lead[0] && !edited.startsWith(leadText)) refuse(commonPrefixLength(edited, leadText), reasonFor(lead[0]));

  const hasEnding = segments.at(-1)?.kind === 'separator';
  const body = edited.slice(leadText.length, hasEnding && edited.endsWith('\n') ? -1 : undefined);
  if (hasEnding && trims && edited !== leadText && (!edited.endsWith('\n') || /\n[ \t]*$/.test(body))) {
    const help = 'end the file with one line break, and pull again';
    refuse(edited.length - 1, {
      cause: 'changes how the file ends, and a build always ends it with one line break',
      help,
    });
  }
  const fragments = fragmentsIn(hasEnding ? segments.slice(0, -1) : segments);
  const texts = splitAmong(
    fragments.map(({ text }) => text),
    separator,
    body,
  );
  return fragments.flatMap((fragment, index) => {
    const text = texts[index] ?? '';
    return mapFragment(fragment, text, {
      ...mapping,
      refuse: (offset, reason) => refuse(edited.indexOf(text) + offset, reason),
    });
  });
}
