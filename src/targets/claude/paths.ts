import type { TargetContext } from '../../compiler/model.js';
import { splitGlobs } from '../../loading/globs.js';
import { expandedGlobs, typedGlobs } from '../shared/globs.js';
import type { Settings } from '../shared/settings-text.js';

/** Claude Code expands braces itself, so they are only counted here. */
export function pathsSetting(context: TargetContext): Settings {
  const globs = typedGlobs(context, 'paths');
  if (!globs || !expandedGlobs(globs, context).length) return {};
  return { paths: { value: globs.value.flatMap(splitGlobs), at: globs.at } };
}
