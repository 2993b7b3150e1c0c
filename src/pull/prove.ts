import { commonPrefixLength } from '../base/common-text.js';
import { type Problem, Refusal } from '../base/diagnostic.js';
import { withoutSecrets } from '../base/secrets.js';
import { lineAt, textOf } from '../base/source-file.js';
import type { Compilation } from '../compiler/index.js';
import { type Output, SourceMap } from '../compiler/model.js';
import { asBuilt } from '../snapshot/retyped.js';
import type { Wanted } from './map/map-output.js';
import { lineLike } from './unmapped.js';

export function outputIn(
  { agents }: Compilation,
  { built, output }: Pick<Wanted, 'built' | 'output'>,
): Output | undefined {
  return agents.find(({ name }) => name === built.name)?.outputs.find(({ path }) => path === output.path);
}

export function gives(output: Output | undefined, { text }: Wanted): boolean {
  return output !== undefined && asBuilt(text, output) === output.content;
}

export function shown(text: string): string {
  const masked = withoutSecrets(text);
  return JSON.stringify(masked.length > 100 ? `${masked.slice(0, 100)}…` : masked);
}

function helpFor(isRepeated: boolean): string {
  if (isRepeated) return 'a loop or a second include repeats this text: edit every copy alike, or edit the source';
  return 'write this line as a build would, or make the edit in the sources, and pull again';
}

/** Says where the text that the edited sources give first differs from the wanted one. */
export function mismatch(wanted: Wanted, rebuilt: Output | undefined): Refusal {
  const { file, text } = wanted;
  const content = rebuilt?.content ?? '';
  const offset = commonPrefixLength(text, content);
  const map = new SourceMap(rebuilt?.segments ?? []);
  const [segment] = map.slice(offset, offset + 1);
  const place = segment?.origin;
  const isRepeated = segment?.kind === 'text' && map.rangesOf(segment.origin).length > 1;
  const line = textOf(lineAt({ path: '', text: withoutSecrets(content) }, offset));
  const given = offset >= content.length ? 'end the file' : line ? `write ${shown(line)}` : 'write a blank line';
  const problem: Problem = {
    code: 'edit-unmapped',
    at: lineLike(file, text, offset),
    message: `the sources cannot give this edit back: a build would ${given} here`,
    help: helpFor(isRepeated) + (place ? ` (the text comes from ${place.source.path})` : ''),
  };
  return new Refusal(problem);
}
