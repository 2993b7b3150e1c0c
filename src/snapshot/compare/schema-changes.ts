import type { SourceFile } from '../../base/source-file.js';
import { type Attachment, generated, type MappedText, mappedText } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { schemaTextOf } from '../lock/kept-texts.js';
import type { TextChange } from './edits.js';

/** One value to a line, so that only the changed ones are shown, however the file is laid out. */
function spread(json: string): string {
  return JSON.stringify(JSON.parse(json), undefined, 2);
}

/** Each line stands for the next place in the file that has its key. */
function placedIn(source: SourceFile, text: string): MappedText {
  let start = 0;
  const segments = text.split(/(?<=\n)/).map((line) => {
    const key = /"(?:[^"\\]|\\.)*"/.exec(line)?.[0];
    if (key) start = Math.max(start, source.text.indexOf(key, start));
    return generated(line, { source, start, end: start });
  });
  return mappedText(segments);
}

/** The changed words of a tool's schema, which the model reads as it reads the description. */
export function schemaChange(
  agent: string,
  tool: Attachment,
  old: string | undefined,
  count: CountTokens,
): TextChange[] {
  const [source, now] = [tool.declared.schemaSource, schemaTextOf(tool)];
  if (!source || !now || old === undefined) return [];
  const [before, after] = [old && spread(old), placedIn(source, spread(now))];
  const subject = `schema of ${tool.name}`;
  return [{ agent, file: source.path, subject, before, after, tokenDelta: count(now) - count(old) }];
}
