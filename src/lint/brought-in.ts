import { chainTo, nameOf, parentOf, within } from '../loading/paths.js';
import type { Repository } from '../loading/repository.js';
import { SKILL_FILE } from '../loading/shelves.js';
import type { Survey } from '../loading/survey.js';

/** These are for people, or are forms and samples whose links are not meant to lead anywhere yet. */
const NOT_FOR_READING =
  /\/(?:readme|changelog|license)[^/]*$|\/(?:assets|templates?|examples?|evals?|tests?)\/|template[^/]*$/i;

/** The folder of the skill that a file is, or belongs to. A repository that is one skill as a whole does not count. */
export function skillOf(path: string, repository: Repository): string | undefined {
  return chainTo(parentOf(path)).findLast((folder) => folder && repository.find(within(folder, SKILL_FILE)));
}

/** The real paths of the Markdown that reaches a model through other files: imports, and skills' side files. */
export function filesBroughtIn(repository: Repository, surveys: readonly Survey[]): string[] {
  const loaded = surveys.flatMap((survey) => survey.loaded.filter(({ kind }) => kind === 'instructions'));
  const isSideFile = (path: string): boolean => {
    const skill = path.endsWith('.md') && nameOf(path) !== SKILL_FILE && skillOf(path, repository);
    return Boolean(skill && !NOT_FOR_READING.test(path.slice(skill.length)));
  };
  const sideFiles = [...repository.tree].flatMap(([path, kind]) => (kind === 'file' && isSideFile(path) ? path : []));
  const imported = loaded
    .map(({ file }) => file.realPath)
    .filter((path) => /\.mdc?$/.test(path) && repository.tree.has(path));
  return [...new Set([...imported, ...sideFiles])];
}
