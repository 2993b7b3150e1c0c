// Files that look meant for a runtime, and that it never comes upon.
import type { Problem } from '../base/diagnostic.js';
import { withinEdits } from '../base/suggest.js';
import { RUNTIMES } from '../loading/index.js';
import { below, chainTo, follow, nameOf, parentOf, within } from '../loading/paths.js';
import { LINK_FAULTS, type Repository } from '../loading/repository.js';
import { SKILL_FILE } from '../loading/shelves.js';
import type { View } from './view.js';

const FILE_NAMES = [...new Set(RUNTIMES.flatMap(({ instructionFiles }) => instructionFiles.map(nameOf)))].filter(
  (name) => name !== 'agents.md' && name !== 'CONTEXT.md',
);
/** Each shelf, with the runtime whose folder it is in. */
const SHELVES = RUNTIMES.flatMap(({ title, signs, shelves }) =>
  shelves
    .filter(({ folder }) => signs.some((sign) => `${folder}/`.startsWith(`${sign}/`)))
    .map((shelf) => ({ ...shelf, title })),
);

function unloaded(path: string, message: string, help: string): Problem {
  return { code: 'file-unloaded', at: path, message, help };
}

function shelfAbove(path: string): ((typeof SHELVES)[number] & { readonly top: string }) | undefined {
  const slashed = `/${path}/`;
  const shelf = slashed.includes('/.') ? SHELVES.find(({ folder }) => slashed.includes(`/${folder}/`)) : undefined;
  return shelf && { ...shelf, top: path.slice(0, slashed.indexOf(`/${shelf.folder}/`) + shelf.folder.length) };
}

function isAgentPlace(path: string): boolean {
  const isHome = SHELVES.some(({ folder }) => parentOf(folder) === nameOf(path));
  return FILE_NAMES.includes(nameOf(path)) || isHome || shelfAbove(path) !== undefined;
}

function brokenLink(path: string, repository: Repository): Problem | undefined {
  const found = repository.find(path);
  const reason = found && LINK_FAULTS[found];
  if (!reason || !isAgentPlace(path) || repository.isOutOfSight(repository.realPathOf(path))) return undefined;
  if (found !== 'outside')
    return unloaded(path, `no runtime can load this: ${reason}`, 'correct the link, or remove it');
  return unloaded(path, 'this link leads out of the repository, so other clones lack its text', 'keep the text here');
}

/** Git writes a link's target as the file's text where links are off, and it is then committed so. */
function linkAsText(path: string, repository: Repository): Problem | undefined {
  const isLinkable = FILE_NAMES.includes(nameOf(path)) || !/.\./.test(nameOf(path));
  const text = isLinkable && isAgentPlace(path) ? repository.file(path)?.text.trim() : undefined;
  const target = text && /^[\w./-]+$/.test(text) && follow(parentOf(path), text);
  if (!target || target === path || !repository.find(target)) return undefined;
  const help = `make it a symbolic link again${nameOf(path) === 'CLAUDE.md' ? `, or write \`@${text}\`` : ''}`;
  return unloaded(path, `this file holds only the path \`${text}\`, which is all that the model gets`, help);
}

/** A page of documentation may be called agents.md too, so this looks only where work starts. */
function wrongCase(path: string, { repository }: View): Problem | undefined {
  const [folder, name] = [parentOf(path), nameOf(path)];
  const lettersOf = (text: string): string => text.toLowerCase().replaceAll('_', '-');
  const meant = [...FILE_NAMES, SKILL_FILE].find((each) => lettersOf(each) === lettersOf(name));
  if (!meant || repository.find(within(folder, meant))) return undefined;
  const isProject = /^(?:\.claude|\.github|)$/.test(folder) || repository.find(within(folder, 'package.json'));
  if (meant === SKILL_FILE ? !/(?:^|\/)skills\/[^/]+$/.test(folder) : !isProject) return undefined;
  return unloaded(
    path,
    `runtimes look for ${meant}, and on Linux they miss it under this name`,
    `rename it to ${meant}`,
  );
}

/** A file that another one names is there to be opened by the model. */
export function isNamedElsewhere(path: string, { checked }: View): boolean {
  return (
    /^readme\./i.test(nameOf(path)) ||
    checked.some(({ file }) => file.realPath !== path && file.text.includes(nameOf(path)))
  );
}

function wrongShape(path: string, view: View): Problem | undefined {
  const { repository } = view;
  const shelf = /\.mdc?$/.test(path) ? shelfAbove(path) : undefined;
  if (!shelf || shelf.pattern.test(below(shelf.top, path))) return undefined;
  const { kind, title, folder, shape, top } = shelf;
  if (kind === 'skill') {
    const above = chainTo(parentOf(nameOf(path) === SKILL_FILE ? parentOf(path) : path)).slice(chainTo(top).length);
    const isSideFile = above.some((each) => repository.find(within(each, SKILL_FILE)));
    const mayBeSkill =
      parentOf(path) === top || nameOf(path) === SKILL_FILE || repository.file(path)?.setting('description');
    if (isSideFile || !mayBeSkill) return undefined;
  }
  if (!repository.file(path)?.frontmatter && isNamedElsewhere(path, view)) return undefined;
  return unloaded(path, `${title} does not load this file: in ${folder} it takes only ${shape}`, 'rename or move it');
}

function wrongFolder(path: string): Problem | undefined {
  const typed = within(nameOf(parentOf(path)), nameOf(path));
  if (!typed.startsWith('.') || RUNTIMES.some(({ shelves }) => shelves.some(({ folder }) => folder === typed)))
    return undefined;
  const shelf = SHELVES.find(({ folder }) => withinEdits(folder, typed.toLowerCase(), 1));
  return shelf && unloaded(path, `${shelf.title} looks in ${shelf.folder}, and not here`, 'rename the folder');
}

/** Where CLAUDE.md only stands for AGENTS.md, each AGENTS.md is meant for Claude Code too. */
function hiddenFromClaude({ repository, surveys, folders }: View): Problem[] {
  const survey = surveys.find(({ runtime }) => runtime.name === 'claude-code');
  const realPaths = new Set(survey?.loaded.map(({ file }) => file.realPath));
  const isShared = realPaths.has(repository.realPathOf('AGENTS.md'));
  return folders.flatMap((folder): Problem | [] => {
    const [shared, own] = ['AGENTS.md', 'CLAUDE.md'].map((name) => repository.file(within(folder, name)));
    if (!shared || realPaths.has(shared.realPath) || !survey?.skipped.get(shared.path)?.endsWith('hides it')) return [];
    if (own && own.text.length < 400 && /\s/.test(own.text.trim()) && own.text.includes('AGENTS.md'))
      return unloaded(
        own.path,
        'this names AGENTS.md, but Claude Code loads it only if it is imported',
        'write `@AGENTS.md`',
      );
    const isPointedTo = survey.starts.get('')?.some(({ text }) => text.includes(shared.path));
    if (own || !isShared || isPointedTo) return [];
    const message = 'Claude Code reads the AGENTS.md at the top through CLAUDE.md, and so never loads this one';
    return unloaded(shared.path, message, 'put a CLAUDE.md beside it that links to it, or that holds `@AGENTS.md`');
  });
}

export function misplacedFiles(view: View): Problem[] {
  const { repository } = view;
  const problems: (Problem | undefined)[] = hiddenFromClaude(view);
  for (const [path, kind] of repository.tree) {
    if (!/\.mdc?$|(?:^|\/)\./i.test(path)) continue;
    if (kind === 'link') problems.push(brokenLink(path, repository));
    else if (kind === 'folder') problems.push(wrongFolder(path));
    else problems.push(linkAsText(path, repository) ?? wrongCase(path, view) ?? wrongShape(path, view));
  }
  return problems.filter((problem) => problem !== undefined);
}
