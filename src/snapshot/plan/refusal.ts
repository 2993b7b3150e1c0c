import { normalizeLineEnds } from '../../base/decode.js';
import type { Problem } from '../../base/diagnostic.js';
import { lineAt, lineStartAt, positionAt, type Span } from '../../base/source-file.js';
import type { Output, Segment } from '../../compiler/index.js';
import { SourceMap } from '../../compiler/index.js';
import { type Hunk, hunksOf } from '../hunks.js';

/** The last character up to `offset` that has an origin. Words added at the end of a line or a string go with it. */
function segmentAt({ content, segments }: Output, offset: number): Segment | undefined {
  const end = Math.min(offset, content.trimEnd().length);
  const upToEdit = new SourceMap(segments).slice(0, end + 1);
  const isMidLine = end > lineStartAt(content, end);
  if (isMidLine && (content[end] === '\n' || upToEdit.at(-1)?.kind === 'generated'))
    return new SourceMap(upToEdit).slice(0, end).findLast(({ origin }) => origin);
  return upToEdit.findLast(({ origin }) => origin);
}

function sourceLineOf(segment: Segment | undefined): Span | undefined {
  if (!segment?.origin) return undefined;
  const { source, start, end } = segment.origin;
  return lineAt(source, segment.kind === 'text' || segment.kind === 'jinja' ? end - 1 : start);
}

const MOST_HUNKS = 200;
const MOST_SHOWN = 50;
const MOST_CHARACTERS = 60;
const FORCE = 'run `promptc build --force`, which saves a copy under .promptc/backups';
const EDITED = 'was edited after it was built';
const EDIT_SOURCES = 'promptc generates this code, so make the edits in the sources';
const PULL = 'run `promptc pull` to move the edits into the sources';

/** What is known of the build that wrote a file. */
export interface LastBuild {
  /** Whether it emitted exactly this text for a fragment. */
  readonly wasBuilt: (text: string) => boolean;
  readonly textOf?: ((output: Output) => string | undefined) | undefined;
}

interface FoundEdit {
  readonly hunk: Hunk;
  /** In the edited text. */
  readonly offset: number;
  readonly segment: Segment | undefined;
}

/** Tells the differences that were made by hand from those that an edit of the sources explains. */
function handEditTest(output: Output, { wasBuilt, textOf }: LastBuild): (edit: FoundEdit) => boolean {
  const built = textOf?.(output);
  if (built !== undefined) {
    const keyOf = ({ before, after }: Hunk): string => `${before}\0${after}`;
    const fromSources = new Set(hunksOf(built, output.content).map(keyOf));
    return ({ hunk }) => !fromSources.has(keyOf(hunk));
  }
  const changedFragments = output.prompt.placed.filter(({ fragment }) => !wasBuilt(fragment.text));
  const changed = new Set(
    changedFragments.flatMap(({ fragment }) => fragment.segments.map(({ origin }) => origin?.source.path)),
  );
  // A setting may differ because the manifest changed, which `wasBuilt` cannot tell.
  return ({ segment }) => segment?.kind !== 'setting' && !changed.has(segment?.origin?.source.path);
}

function findEdits(output: Output, text: string, lastBuild: LastBuild): FoundEdit[] {
  let growth = 0;
  const edits = hunksOf(text, output.content)
    .slice(0, MOST_HUNKS)
    .map((hunk) => {
      const offset = Math.min(hunk.offset - growth, text.length);
      growth += hunk.after.length - hunk.before.length;
      return { hunk, offset, segment: segmentAt(output, hunk.offset) };
    });
  const byHand = edits.filter(handEditTest(output, lastBuild));
  return byHand.length ? byHand : edits;
}

/** A hunk leads from the edited text to the built one, so the words that it removes are those that the edit added. */
function describeHunk({ words }: Hunk): string {
  const [added, removed] = (['removed', 'added'] as const).map((side) => {
    const text = words.flatMap(({ kind, text: run }) => (kind === side ? run.trim() || run : [])).join(' … ');
    return text && JSON.stringify(text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);
  });
  if (added && removed) return `has ${added} for ${removed}`;
  return added ? `adds ${added}` : `lacks ${removed}`;
}

/** Says where a file was edited, and where each edit belongs. No `lastBuild` means that it never was promptc's. */
export function describeForeignText(
  output: Output,
  file: string,
  own: string,
  lastBuild: LastBuild | undefined,
): Omit<Problem, 'code'> {
  const source = { path: output.path, text: normalizeLineEnds(file) };
  const text = normalizeLineEnds(own);
  if (!lastBuild) {
    const help = `bring it in with \`promptc import\`, or move it, or ${FORCE}`;
    return { at: lineAt(source, 0), message: `${output.path} was not written by promptc`, help };
  }
  const start = Math.max(0, source.text.indexOf(text));
  const edits = findEdits(output, text, lastBuild);
  const [first, ...others] = edits.slice(0, MOST_SHOWN).map(({ hunk, offset, segment }) => ({
    belongs: sourceLineOf(segment),
    message: `line ${positionAt(source, start + offset).line} ${describeHunk(hunk)}`,
  }));
  // Programs take the one related place for that of the error's own line, so the other edits are listed in the help.
  const listed = others.map(({ belongs, message }) => {
    const place = belongs && `${belongs.source.path}:${positionAt(belongs.source, belongs.start).line}`;
    return `also, ${message}${place ? ` (${place})` : ''}`;
  });
  const cut = edits.length > MOST_SHOWN ? ['there are more edits below that line'] : [];
  const advice = output.isCode ? [EDIT_SOURCES, `then ${FORCE}`] : [PULL, `to drop them, ${FORCE}`];
  return {
    at: lineAt(source, start + (edits[0]?.offset ?? 0)),
    message: `${output.path} ${EDITED}`,
    related: first?.belongs && [{ at: first.belongs, message: first.message }],
    help: [...listed, ...cut, ...advice].join('\n'),
  };
}

/** Whether a refusal is for an output that is known to have been edited. */
export function isForEdit(refusal: Omit<Problem, 'code'> | undefined): boolean {
  return refusal?.message.endsWith(EDITED) ?? false;
}
