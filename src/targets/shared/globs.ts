import { expand } from 'brace-expansion';
import type { Located } from '../../base/source-file.js';
import { globList } from '../../base/yaml/shapes.js';
import type { Option, TargetContext } from '../../compiler/model.js';
import { splitGlobs } from '../../loading/globs.js';
import { described } from './options.js';

/** Claude Code's limit for a rule. It also bounds the work, since each pair of braces multiplies the patterns. */
const MOST_PATTERNS = 1000;

export const globsOption: Option = described("The files that it applies to, in place of the agent's `globs`.", {
  schema: globList,
});

/** The globs in the option `key`, else the agent's, as typed. */
export function typedGlobs({ agent, options }: TargetContext, key: string): Located<readonly string[]> | undefined {
  const given = options.get(key) ?? agent.globs;
  return given && { value: given.items.map(({ text }) => text), at: given.at };
}

/** The same globs without braces. */
export function expandedGlobs({ value, at }: Located<readonly string[]>, { report }: TargetContext): string[] {
  const globs = value
    .flatMap(splitGlobs)
    .flatMap((glob) => (glob.includes('{') ? expand(glob, { max: MOST_PATTERNS + 1 }) : glob));
  if (globs.length > MOST_PATTERNS) {
    const message = 'with their braces expanded, these globs are more than 1,000 patterns';
    report({ code: 'target-invalid', at, message, help: 'use fewer, wider globs' });
  }
  return [...new Set(globs)];
}

/** One string, for a runtime that cuts it at every comma, even inside braces. */
export function commaSeparated(globs: Located<readonly string[]>, context: TargetContext): string {
  const expanded = expandedGlobs(globs, context);
  for (const glob of expanded.filter((each) => each.includes(','))) {
    const message = `${context.options.key} cuts the glob \`${glob}\` in two at its comma`;
    context.report({
      code: 'target-invalid',
      at: globs.at,
      message,
      help: 'close the brace, or write `?` for the comma',
    });
  }
  return expanded.join(',');
}
