import type { SourceFile, Span } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import { type BuiltAgent, type Manifest, mappedText, type Output, type Segment } from '../../compiler/model.js';
import { unmapped } from '../unmapped.js';
import { AgentSources } from './agent-sources.js';
import { withEscapes } from './escape.js';
import { mapSettings, type SettingEdit } from './map-settings.js';
import { mapText } from './map-text.js';
import { withMovedNames } from './moved.js';
import { formatOf } from './read-output.js';

/** An output, and the text that the sources are to give for it. */
export interface Wanted {
  readonly built: BuiltAgent;
  readonly output: Output;
  /** The edited file, whole. */
  readonly file: SourceFile;
  /** The output's own text in that file, merged with what the sources gained since the last build. */
  readonly text: string;
}

export interface SourceEdits {
  readonly texts: readonly TextEdit[];
  readonly settings: readonly SettingEdit[];
}

/** One way to write edits down. The best is tried first, and the proof decides. */
interface Manner {
  readonly prefersOutside: boolean;
  readonly keepsTyping: boolean;
}

export const MANNERS: readonly Manner[] = [false, true].flatMap((keepsTyping) =>
  [true, false].map((prefersOutside) => ({ prefersOutside, keepsTyping })),
);

function isSamePlace(a: Span | undefined, b: Span | undefined): boolean {
  return a?.start === b?.start && a?.source.path === b?.source.path;
}

/** How many segments the target writes in front of the prompt. */
function leadLength(body: readonly Segment[], { prompt }: Output): number {
  const first = prompt.segments[0]?.origin;
  const index = body.findIndex(
    ({ kind, origin, text }) => kind !== 'generated' || (isSamePlace(origin, first) && text !== '\ufeff'),
  );
  return index === -1 ? body.length : index;
}

/** The edits of the sources and of the manifest that would make a build give the wanted text. */
export function mapOutput({ built, output, file, text }: Wanted, manifest: Manifest, manner: Manner): SourceEdits {
  const use = built.agent.targets.find(({ options }) =>
    [options.keyAt, options.at, options.get('path')?.at, ...options.itemsOf('path').map(({ at }) => at)].some((at) =>
      isSamePlace(at, output.at),
    ),
  );
  const target = use && manifest.targets.get(use.name);
  if (output.isCode) {
    const help = 'make the edit in the sources, then run `promptc build --force`';
    throw unmapped(file.path, {
      cause: `changes ${output.caseName ? 'a case' : 'code'} that promptc generates`,
      place: output.at,
      help,
    });
  }
  const sources = new AgentSources(built, manifest);
  const format = formatOf(output, target?.runsJinja ?? false);
  const [old, edited] = [format.read(output.content, file), format.read(text, file)];
  const { texts: frontmatter, settings } =
    use && target
      ? mapSettings(old.settings, edited.settings, {
          ...manner,
          sources,
          output,
          file,
          target: { name: use.name, given: use.options, options: target.options },
        })
      : { texts: [], settings: [] };
  if (old.body === edited.body) return { texts: frontmatter, settings };

  const length = leadLength(format.body, output);
  const [lead, prompt] = [format.body.slice(0, length), format.body.slice(length)];
  // Kimi's text would have an escape there if it were not meant as one of Kimi's variables.
  const live = new Set(target?.runsJinja ? text.match(/\$\{\w+\}/g) : []);
  const edits = withMovedNames(
    mapText(prompt, edited.body, { ...manner, sources, file, lead }),
    mappedText(prompt),
    live,
  );
  const fragments = new Set(edits.flatMap(({ at }) => sources.fragmentAt(at) ?? []));
  const texts = [...fragments].flatMap((fragment) => {
    const own = edits.filter(({ at }) => sources.fragmentAt(at) === fragment);
    // A loop, or a file that is included twice, shows one text in several places.
    const distinct = new Map(own.map((edit) => [`${edit.at.start} ${edit.at.end} ${edit.text}`, edit]));
    return withEscapes([...distinct.values()], fragment, sources, live);
  });
  return { texts: [...frontmatter, ...texts], settings };
}
