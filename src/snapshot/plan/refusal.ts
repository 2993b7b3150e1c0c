import { normalizeLineEnds } from '../../base/decode.js';
import type { Problem } from '../../base/diagnostic.js';
import { lineAt, lineStartAt, positionAt, type Span } from '../../base/source-file.js';
import type { Output, Segment } from '../../compiler/model.js';
import { SourceMap } from '../../compiler/model.js';
import { type Hunk, hunksOf } from '../hunks.js';
import { builtPartOf } from '../managed-block.js';
import type { UnknownBase } from './base.js';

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
  return lineAt(source, segment.kind === 'text' ? end - 1 : start);
}

const MOST_HUNKS = 200;
const MOST_SHOWN = 50;
const MOST_CHARACTERS = 60;
const FORCE = 'run `promptc build --force`, which saves a copy under .promptc/backups';
const EDIT_SOURCES = 'promptc generates this code, so make the edits in the sources';
const PULL = 'run `promptc pull` to move the edits into the sources';

type Reason = Omit<Problem, 'code'>;

interface FoundEdit {
  readonly hunk: Hunk;
  /** In the edited text. */
  readonly offset: number;
  readonly segment: Segment | undefined;
}

/** The differences that were made by hand, and not those that an edit of the sources explains. */
function findEdits(output: Output, text: string, base: string): FoundEdit[] {
  const keyOf = ({ before, after }: Hunk): string => `${before}\0${after}`;
  const fromSources = new Set(hunksOf(base, output.content).map(keyOf));
  let growth = 0;
  const edits = hunksOf(text, output.content)
    .slice(0, MOST_HUNKS)
    .map((hunk) => {
      const offset = Math.min(hunk.offset - growth, text.length);
      growth += hunk.after.length - hunk.before.length;
      return { hunk, offset, segment: segmentAt(output, hunk.offset) };
    });
  const byHand = edits.filter(({ hunk }) => !fromSources.has(keyOf(hunk)));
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

/** For a file that no build is known to have written. */
export function describeForeign({ path, copy, mirrors }: Output, file: Buffer): Reason {
  const at = copy ? path : lineAt({ path, text: normalizeLineEnds(file.toString()) }, 0);
  if (mirrors) {
    const help = `make the two the same, or leave the source out with \`!\` in the mirror's \`from\`\nto replace it, ${FORCE}`;
    return {
      at,
      message: `${path} differs from its source ${mirrors.path}, and no build is known to have written it`,
      help,
    };
  }
  const keep = copy ? `copy it to ${copy.from.path}` : 'bring it in with `promptc import`';
  return { at, message: `${path} was not written by promptc`, help: `${keep}, or move it, or ${FORCE}` };
}

/** A refusal must not claim an edit that nothing shows. */
export function describeUnknown({ path }: Output, { cause, help }: UnknownBase): Reason {
  return { at: path, message: `${path} is not what its sources give, and ${cause}`, help: `${help}, or ${FORCE}` };
}

/** Says where a file was edited, and where each edit belongs. */
export function describeEdits(output: Output, file: Buffer, base: string): Reason {
  const message = `${output.path} was edited after it was built`;
  if (output.copy) {
    const help = `run \`promptc pull\` to move the edits into ${output.copy.from.path}\nto drop them, ${FORCE}`;
    return { at: output.path, message, help };
  }
  const source = { path: output.path, text: normalizeLineEnds(file.toString()) };
  const text = normalizeLineEnds(builtPartOf(file, output));
  const start = Math.max(0, source.text.indexOf(text));
  const edits = findEdits(output, text, base);
  const [first, ...others] = edits.slice(0, MOST_SHOWN).map(({ hunk, offset, segment }) => ({
    belongs: sourceLineOf(segment),
    change: `line ${positionAt(source, start + offset).line} ${describeHunk(hunk)}`,
  }));
  // Programs take the one related place for that of the error's own line, so the other edits are listed in the help.
  const listed = others.map(({ belongs, change }) => {
    const place = belongs && `${belongs.source.path}:${positionAt(belongs.source, belongs.start).line}`;
    return `also, ${change}${place ? ` (${place})` : ''}`;
  });
  const cut = edits.length > MOST_SHOWN ? ['there are more edits below that line'] : [];
  const advice = output.isCode ? [EDIT_SOURCES, `then ${FORCE}`] : [PULL, `to drop them, ${FORCE}`];
  return {
    at: lineAt(source, start + (edits[0]?.offset ?? 0)),
    message,
    related: first?.belongs && [{ at: first.belongs, message: first.change }],
    help: [...listed, ...cut, ...advice].join('\n'),
  };
}
