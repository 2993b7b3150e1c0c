import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { REPOSITORY } from './project.js';

/** Public prompt files that other people wrote. They are kept outside the repository. */
export const CORPUS = resolve(process.env.PROMPTC_CORPUS ?? join(REPOSITORY, '../shared/corpus'));

if (!existsSync(CORPUS)) throw new Error(`There is no corpus at ${CORPUS}. Set PROMPTC_CORPUS to its folder.`);

/** The prompt files under `folder`, by their paths from the corpus. */
export function corpusFiles(folder = '.') {
  return readdirSync(join(CORPUS, folder), { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => /\.(md|mdc|xml)$/.test(path) && path !== 'README.md')
    .sort();
}

/** It shows dbt's tags outside any code fence, so nothing tells them from promptc's own. */
export const DBT = 'cursor-rules/snowflake-snowpark-dbt-cursorrules-prompt-file.mdc';
/** The files whose text is not their output. Kimi's tags are logic, and test/jinja renders them. */
export const WITH_TAGS = [DBT, 'kimi-cli/system.md'];
