// What history compares of an output. A side file is compared as bytes, so its text has one character for each byte.
import { hashOf } from '../base/hash.js';
import type { Output } from '../compiler/model.js';
import type { LockedFile } from './lock/lock.js';
import { builtPartOf } from './managed-block.js';
import { asBuilt } from './retyped.js';

export function textOfOutput({ content, copy }: Output): string {
  return copy ? Buffer.from(copy.bytes).toString('latin1') : content;
}

/** The same for the file in an output's place. Of a managed block, it is the block's own text. */
export function textOfFile(file: Uint8Array, output: Output): string {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  return output.copy ? bytes.toString('latin1') : asBuilt(builtPartOf(bytes, output), output);
}

/** The hash that the write record has for such a text. */
export function hashOfText(text: string, { copy }: Output): string {
  return hashOf(copy ? Buffer.from(text, 'latin1') : text);
}

export function isHashOfBytes({ hash, managed }: LockedFile, bytes: Uint8Array): boolean {
  return !managed && hash === hashOf(bytes);
}
