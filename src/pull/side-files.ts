import { isUtf8 } from 'node:buffer';
import { applyTextEdits } from '../base/apply-edits.js';
import { normalizeLineEnds } from '../base/decode.js';
import { Refusal } from '../base/diagnostic.js';
import { editsToReach } from '../base/text-edit.js';
import type { Compilation } from '../compiler/index.js';
import { contradiction, sharedEdit } from './combine.js';
import { type EditedOutput, wantedOf } from './wanted.js';

/** The new content of the file that a side file is a copy of. */
interface PulledCopy {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

type EditedCopy = EditedOutput & { readonly bytes: Uint8Array };

/** The base and the edited text of a side file have one character for each byte. */
function contentFor(edited: EditedCopy, path: string, source: Uint8Array): Uint8Array {
  const { output, bytes } = edited;
  const base = Buffer.from(edited.base, 'latin1');
  if (base.equals(source) || Buffer.compare(bytes, source) === 0) return bytes;
  if (![bytes, source, base].every((each) => isUtf8(each)))
    throw contradiction(output.path, path, 'a binary file', output.path);
  const textOf = (content: Uint8Array): string => normalizeLineEnds(new TextDecoder().decode(content));
  const content = textOf(source);
  const { text } = wantedOf({ ...edited, edited: textOf(bytes), base: textOf(base), output: { ...output, content } });
  return applyTextEdits(source, editsToReach({ path, text: content }, text));
}

/** A side file is copied back byte for byte, unless its source changed too and the two have to be merged. */
export function pullSideFiles(
  files: readonly EditedCopy[],
  { agents }: Compilation,
  allowsShared: boolean,
): PulledCopy[] {
  const pulled = new Map<string, PulledCopy & { readonly from: string }>();
  for (const edited of files) {
    const { built, output } = edited;
    if (!output.copy) continue;
    const { path, realPath } = output.copy.from;
    const users = agents.filter(
      (other) => other !== built && other.outputs.some(({ copy }) => copy?.from.realPath === realPath),
    );
    if (users.length && !allowsShared)
      throw new Refusal(
        sharedEdit(
          output.path,
          path,
          path,
          users.map(({ name }) => name),
        ),
      );
    const after = contentFor(edited, path, output.copy.bytes);
    const other = pulled.get(realPath);
    if (other && Buffer.compare(other.after, after) !== 0) throw contradiction(other.from, output.path, path, path);
    pulled.set(realPath, { path, before: output.copy.bytes, after, from: output.path });
  }
  return [...pulled.values()];
}
