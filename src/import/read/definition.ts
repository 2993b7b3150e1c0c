import { parse } from 'node:path';
import { decode } from '../../base/decode.js';
import { placeOf, runtimeByFileName } from '../../targets/detect.js';
import type { Definition } from '../../targets/shared/reading.js';
import { reportComments } from './comments.js';
import { type Original, spanFrom } from './original.js';
import type { Reader } from './reader.js';
import { split } from './split.js';

/** Whether a runtime has a reader of its own for files with such a name. */
export function hasOwnFormat(file: string): boolean {
  return runtimeByFileName(file)?.format !== undefined;
}

export function isDefinitionFile(file: string, reader: Reader): boolean {
  return runtimeByFileName(file)?.format?.isAgentFile(decode(reader.bytes(file))) ?? false;
}

/** Trimming comes after filling, so at a section's edge it would take a value's blank lines too. */
function hasSyntaxAtEdge(section: string, { tokensIn }: Definition): boolean {
  const tokens = tokensIn(section).filter(({ text }) => /[^ \t]/.test(text));
  return [tokens[0], tokens.at(-1)].some((token) => token?.kind === 'var' || token?.kind === 'logic');
}

/** An agent file that is not Markdown. A subagent's is read as its `referrer` is, whatever its own name. */
export function readDefinition(file: string, referrer: string, reader: Reader): Original | undefined {
  const reading = runtimeByFileName(referrer);
  const definition = reading?.format?.read(file, reader);
  if (!reading || !definition) return undefined;
  const source = reader.source(file);
  if (source) reportComments(spanFrom(source, 0), [definition.options.verbatim], reader.report);
  const place = placeOf(file);
  const stem = parse(file).name;
  return {
    file,
    path: reader.pathOf(file),
    name: definition.ownName || stem,
    body: split(spanFrom(definition.prompt, 0), (section) => hasSyntaxAtEdge(section, definition)),
    runtime: {
      target: reading.target,
      reading,
      name: definition.name,
      options: definition.options,
      isInPlace: place !== undefined,
      usualPath: place?.path ?? reading.defaultPath(stem),
    },
    definition,
  };
}
