import type { Problem } from '../../base/diagnostic.js';

/** The checks speak to someone who has a manifest. These say the same to someone who has only the file. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/^give (?:the agent|it) a `description`/, 'add a `description` to the frontmatter'],
  [/^give the agent (?:some text|a fragment with text.*)$/, 'write its instructions, or delete the file'],
  [/^`maxBytes` is raised so that it builds; (.*) too$/, '$1'],
  [/: rename the agent, or set the target's `name`$/, ''],
  [/, or a `<!-- promptc: … -->` note if it is not for the model$/, ' if the model should read it'],
  [/^set the target's (`override: true`) to replace it, or its `name`/, 'add $1 to replace it, or change `name`'],
  [/[;,] (?:or,? |if )[^;]*(?:the target's|the manifest|under `\w+`|`rebaseLinks|`rules`)[^;]*$/, ''],
];

export function withoutManifest(problem: Problem): Problem {
  const help = REWORDINGS.reduce((text, [pattern, plain]) => text?.replace(pattern, plain), problem.help);
  if (problem.code === 'template-foreign')
    return { ...problem, severity: 'warning', help: 'write the text out; if it is meant as text, put it in backticks' };
  // Nothing is imported, so what import would warn of is a warning about the runtime.
  return {
    ...problem,
    help,
    ...(problem.code === 'import-incomplete' && { code: 'target-invalid', severity: 'warning' }),
  };
}

/** Of one file's problems. A description that stands in misplaced frontmatter needs moving, and not adding. */
export function withoutEchoes(problems: readonly Problem[]): readonly Problem[] {
  const misplaced = problems.find(({ code }) => code === 'frontmatter-misplaced');
  const echo = problems.find(
    ({ code, message }) => code === 'target-invalid' && message.endsWith('needs a description'),
  );
  if (!misplaced || !echo) return problems;
  return problems.flatMap((each) => (each === echo ? [] : each === misplaced ? { ...each, severity: 'error' } : each));
}
