import { type Field, fieldOf } from '../../base/yaml/field.js';
import { verbatimSettings } from '../shared/verbatim.js';

/** A runtime's setting, wherever in a target's options or a file's frontmatter it is given. */
export function settingIn(options: Field, key: string): Field | undefined {
  const verbatim = verbatimSettings(options)[key];
  if (verbatim) return verbatim.value === null ? undefined : fieldOf(verbatim.value, verbatim.at);
  return options.get('extra')?.get(key) ?? options.get(key);
}
