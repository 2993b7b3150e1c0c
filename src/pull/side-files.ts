import { isUtf8 } from 'node:buffer';
import { normalizeLineEnds } from '../base/decode.js';
import { Refusal } from '../base/diagnostic.js';
import { applyTextEdits, editsToReach } from '../base/text-edit.js';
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

function contentFor(edited: EditedCopy, path: string, source: Uint8Array): Uint8Array {
  const { output, bytes } = edited;
  const [content = '', base = ''] = [output.content, edited.base].map(normalizeLineEnds);
  if (content === base || Buffer.compare(bytes, source) === 0) return bytes;
  if (!isUtf8(bytes) || !isUtf8(source)) throw contradiction(output.path, path, 'a binary file', output.path);
  const { text } = wantedOf({ ...edited, base, output: { ...output, content } });
  const [old = '', merged = ''] = [content, text].map((each) => each.replace(/^\ufeff/, ''));
  return applyTextEdits(source, editsToReach({ path, text: old }, merged));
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
