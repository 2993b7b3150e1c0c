import type { CompiledPrompt } from './format.js';

const hashes = new WeakMap<CompiledPrompt, string>();

/** 64-bit FNV-1a, over code points. It tells versions apart, and is no defence against someone who looks for a collision. */
function fnv(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const character of text)
    hash = BigInt.asUintN(64, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}

/** Names a prompt's texts and logic. It is not stored, since a line that every edit changes would spoil every merge. */
export function hashOfPrompt(agent: CompiledPrompt): string {
  let hash = hashes.get(agent);
  if (!hash) {
    const { version: _version, name: _name, description: _description, ...content } = agent;
    // Numbers count as their digits, since Python would spell some of them in another way.
    const json = JSON.stringify(content, (_key, value: unknown) => (typeof value === 'number' ? String(value) : value));
    hash = fnv(json);
    hashes.set(agent, hash);
  }
  return hash;
}
