import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

/** The example lists its own tools only where no runtime brings others. */
const TOOL_LIST = /\n(?:\n- `\w+`: .*)+/;

/** Builds a copy of the example project, and returns its `root` as a repository of its own. */
export function exampleOutputs() {
  const copy = project();
  for (const name of [MANIFEST, 'sources']) cpSync(join(REPOSITORY, name), copy.path(name), { recursive: true });
  const root = copy.build().inside('dist/runtimes').commit();
  /** An agent's system_prompt.md up to its description of the environment, which differs by runtime. */
  const fixedTextOf = (agent) => copy.prompt(agent).split('\n\n## System\n')[0].replace(TOOL_LIST, '');
  return { root, fixedTextOf };
}

/** Text that a careless reader of frontmatter or templates would get wrong. */
export const AWKWARD_DESCRIPTION = 'Use when: "tests" fail --- or # not\nSecond line é';
export const AWKWARD_PROMPT =
  'Plain é😀\n\n---\n\nkey: value\n\n```sh\necho ${HOME} {% x %} {file:a.md} {env:HOME} $&\n```';
