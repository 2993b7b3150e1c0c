import { spell } from '../../compiler/model.js';
import type { Data } from '../../targets/shared/reading.js';
import type { ExistingProject } from './existing-project.js';
import { STAND_INS } from './fragment-text.js';
import { candidatesIn, isQuietText, withNames } from './marks.js';

/** Vars are filled into settings. What only looks like one gets a stand-in for its first character. */
export function withSettingsAsText(entry: Data, { vocabulary, vars }: ExistingProject): Data {
  const ownVars = Object.keys(entry.vars ?? {});
  const known = withNames(vocabulary, ownVars);
  const standIns = new Map<string, string>();

  const guardedText = (text: string, isProse: boolean): string => {
    if (!/\{\{|<<|\$[<{]/.test(text)) return text;
    const offsets = new Set<number>();
    for (const candidate of candidatesIn(text)) {
      const { name, spelling, start } = candidate;
      const isShells = spelling === '${NAME}' && !isProse && !vars.has(name) && !ownVars.includes(name);
      if (isShells || isQuietText(candidate, known)) continue;
      // A stand-in would be escaped by a `\` before it, and be part of `${{` after a `$`.
      for (let offset = start; offset === start || /[\\$]/.test(text.charAt(offset)); offset--) offsets.add(offset);
    }
    return text.replace(/[<{$\\]/g, (character, offset) => {
      const name = offsets.has(offset) && STAND_INS.get(character);
      if (name) standIns.set(name, character);
      return name ? spell(name, '{{NAME}}') : character;
    });
  };
  const guarded = (value: unknown, key: string): unknown => {
    if (typeof value === 'string') return key === 'verbatim' ? value : guardedText(value, key === 'description');
    if (Array.isArray(value)) return value.map((item) => guarded(item, key));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, guarded(inner, name)]));
  };

  const settings = ['description', 'targets'].flatMap((key) => (key in entry ? [[key, guarded(entry[key], key)]] : []));
  if (!standIns.size) return entry;
  const allVars = { ...(entry.vars as Data | undefined), ...Object.fromEntries(standIns) };
  return { ...entry, ...Object.fromEntries(settings), vars: allVars };
}
