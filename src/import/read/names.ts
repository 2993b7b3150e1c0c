import { isWindowsDevice } from '../../base/files/paths.js';
import { AGENT_NAME } from '../../compiler/syntax.js';

const MAX_NAME_LENGTH = 48;
const MAX_AGENT_NAME_LENGTH = 100;

function shortened(slug: string): string {
  const characters = [...slug];
  if (characters.length <= MAX_NAME_LENGTH) return slug;
  return characters
    .slice(0, MAX_NAME_LENGTH)
    .join('')
    .replace(/-[^-]*$/, '');
}

function slugOf(text: string, word: RegExp): string {
  const words = text.toLowerCase().replace(/['’]/g, '').match(word) ?? [];
  return shortened(words.join('-'));
}

/** A file name for a heading. It has no leading number, which would not count as part of the section's name. */
export function fragmentName(heading: string): string {
  const words = heading
    .slice(0, 500)
    .normalize('NFC')
    .replace(/\]\([^)]*\)/g, '');
  const name = slugOf(words, /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu).replace(/^(?:\d+(?:-|$))+/, '') || 'section';
  return isWindowsDevice(name) ? `${name}-section` : name;
}

/** Lower-case letters, digits and hyphens, which every runtime accepts. */
export function kebabName(name: string): string {
  return slugOf(name.normalize('NFD').replace(/\p{M}/gu, ''), /[a-z0-9]+/g) || 'agent';
}

export function agentName(name: string): string {
  return AGENT_NAME.test(name) && name.length <= MAX_AGENT_NAME_LENGTH ? name : kebabName(name);
}

/** `name`, else the first of `name-2`, `name-3` and so on that will do. */
export function numbered(name: string, willDo: (name: string) => boolean): string {
  let candidate = name;
  for (let number = 2; !willDo(candidate); number++) candidate = `${name}-${number}`;
  return candidate;
}
