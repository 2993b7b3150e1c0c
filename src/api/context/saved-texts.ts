// A copy of each output is kept, since an edit to one destroys the text that it must be compared with. The file has
// a line of JSON for each copy. A build adds only the outputs that changed, so the last line for a path counts.
import * as v from 'valibot';
import { groupBy } from '../../base/collections.js';
import type { RunContext } from './run-context.js';

/** Scripts and references are kept for merging. Larger side files would slow every build, so only git has them. */
const MAX_SAVED_COPY_BYTES = 64 * 1024;

/** The file is written anew once it is this many times as large as the outputs. */
const MOST_GROWTH = 3;

type SavedText = [path: string, text: string];

const lineSchema = v.tuple([v.string(), v.string()]);

function parseLine(line: string): SavedText[] {
  try {
    return [v.parse(lineSchema, JSON.parse(line))];
  } catch {
    return [];
  }
}

/** Each line end comes first, so that a line that a killed build left unfinished does not spoil the next one. */
function linesOf(texts: Iterable<SavedText>): string {
  return Array.from(texts, (saved) => `\n${JSON.stringify(saved)}`).join('');
}

/** The last build's outputs, by path. */
export function readSavedTexts({ workspace }: RunContext): Map<string, string> {
  return new Map(workspace.state.read(workspace.stateName('outputs.jsonl'))?.split('\n').flatMap(parseLine));
}

export function saveBuiltTexts(context: RunContext): void {
  const { workspace, snapshots, history, isWholeProject } = context;
  const recorded = groupBy(history.record.files, ({ path }) => path);
  const changedPaths = new Set(
    snapshots
      .flatMap(({ locked }) => locked.outputs)
      .filter(({ path, hash }) => !recorded.get(path)?.every((file) => file.hash === hash))
      .map(({ path }) => path),
  );
  const texts = snapshots
    .flatMap(({ built }) => built.outputs)
    .filter(({ copy }) => !copy || copy.bytes.length <= MAX_SAVED_COPY_BYTES)
    .map(({ path, content }): SavedText => [path, content]);
  const changed = texts.filter(([path]) => changedPaths.has(path));

  const name = workspace.stateName('outputs.jsonl');
  const mostBytes = MOST_GROWTH * texts.reduce((sum, [, text]) => sum + text.length, 0);
  const mayAppend = changed.length < texts.length && !context.hasFormerOutputs;
  if (mayAppend && workspace.state.tryAppend(name, linesOf(changed), mostBytes)) return;
  workspace.state.tryWrite(name, linesOf(isWholeProject ? texts : new Map([...readSavedTexts(context), ...texts])));
}
