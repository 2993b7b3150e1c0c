// This file does not import Vitest, since the benchmark uses it too.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { REPOSITORY } from './project-folder.js';

/** The agent files of public repositories, one JSON file for each. They are kept outside this one. */
export const REPOSITORIES = resolve(process.env.PROMPTC_REPOSITORIES ?? join(REPOSITORY, '../shared/repos'));

export const hasRepositories = existsSync(REPOSITORIES);

export function repositoryNames() {
  if (!hasRepositories) throw new Error(`There is no ${REPOSITORIES}. Set PROMPTC_REPOSITORIES to that folder.`);
  return readdirSync(REPOSITORIES).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}

/** `files` maps paths to texts, `links` maps paths to their targets, and `paths` lists all other files. */
export function readRepository(name) {
  return JSON.parse(readFileSync(join(REPOSITORIES, `${name}.json`), 'utf8'));
}

/** Writes a repository into an empty project and commits it. The files that are no agent files are empty. */
export function layOutRepository(name, project) {
  const { files, links, paths } = readRepository(name);
  project.write(Object.fromEntries(paths.map((path) => [path, '']))).write(files);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(project.path(path)), { recursive: true });
    symlinkSync(target, project.path(path));
  }
  project.git('init', '--quiet', '--initial-branch=main');
  project.git('add', '--all');
  project.git('commit', '--quiet', '--message=commit');
  return project;
}
