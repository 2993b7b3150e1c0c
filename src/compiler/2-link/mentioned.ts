import { posix } from 'node:path';
import { ignoreProblems } from '../../base/diagnostic.js';
import type { Located } from '../../base/source-file.js';
import { parseTitle } from '../1-parse/fragment/parse.js';
import type { Fragment } from '../model/fragment.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import { type IncludeNode, nodesOf } from '../model/tree.js';
import type { Sources } from './sources.js';

/** Where an include leads, from `sources`. `from` is the name of the file that holds it. */
export function includedName(from: string, { path, jinja }: IncludeNode): string {
  return jinja || /^(?:\/|[a-z]:\/)/i.test(path) ? path : posix.join(posix.dirname(from), path);
}

/**
 * The texts that were read, those that these agents mention, and all that they include, each with its name in `sources`.
 * One behind a false flag or in an abstract agent is still in use.
 */
export function mentionedTexts(
  read: readonly { readonly ref: { readonly name: string }; readonly fragment: Fragment }[],
  agents: readonly AgentSpec[],
  { manifest, ask }: Project,
  sources: Sources,
): Map<Fragment, string> {
  const names = new Map(read.map(({ ref, fragment }) => [fragment, ref.name]));
  const add = (path: Located<string>, isTemplate = false): void => {
    for (const ref of sources.matches(path, true, ignoreProblems)) {
      const fragment = sources.fragment(ref, path.at, ignoreProblems, isTemplate);
      if (fragment) names.set(fragment, ref.name);
    }
  };
  for (const { entries, references, isAbstract, isJinja } of agents) {
    for (const { spec } of references) if (isAbstract && spec.isOwn) add(spec.path);
    for (const { path, title } of entries) {
      if (isAbstract) add(path, isJinja);
      if (title) names.set(parseTitle(title, ask, manifest.logic), '');
    }
  }
  // A map's iterator also visits what is added on the way, so this follows includes to any depth.
  for (const [{ tree }, name] of names) {
    for (const include of nodesOf(tree, 'include'))
      if (!include.isEscaped && include.path)
        add({ value: includedName(name, include), at: include }, Boolean(include.jinja));
  }
  return names;
}
