import { posix } from 'node:path';
import { ignoreProblems, type Report } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { isInside } from '../../base/files/paths.js';
import { type Fragment, parseSnippet } from '../1-parse/fragment/parse.js';
import type { Declarations } from '../2-link/declarations.js';
import type { Sources } from '../2-link/sources.js';
import type { Manifest } from '../model/manifest.js';

const NOT_A_PROMPT = /(?:^|\/)(?:readme|license|licence|notice|changelog)\.\w+$/i;

/** Text that no agent reaches today, behind a false flag or in an abstract agent, is still in use. */
function readAllMentioned(manifest: Manifest, sources: Sources): void {
  for (const { path } of manifest.agents.filter(({ isAbstract }) => isAbstract).flatMap(({ entries }) => entries)) {
    for (const ref of sources.matches(path, true, ignoreProblems)) sources.fragment(ref, path.at, ignoreProblems);
  }
  // A map's iterator also visits what is added on the way, so this follows includes to any depth.
  for (const { ref, fragment } of sources.fragments.values()) {
    const { marks, source } = fragment;
    for (const mark of marks) {
      if (mark.kind !== 'include' || mark.isEscaped) continue;
      const path = {
        value: posix.join(posix.dirname(ref.name), mark.path),
        at: { source, start: mark.start, end: mark.end },
      };
      for (const included of sources.matches(path, true, ignoreProblems))
        sources.fragment(included, path.at, ignoreProblems);
    }
  }
}

function checkUnusedFragments(manifest: Manifest, sources: Sources, files: FileSystem, report: Report): void {
  // Earlier layers are shared with other projects, and a layer that holds the manifest holds much else.
  const layers = sources.tree.layers.slice(-1).filter(({ realPath }) => !isInside(realPath, files.host.folder));
  for (const { path, realPath } of sources.tree.allFragments({ source: manifest.source, start: 0, end: 0 }, layers)) {
    if (files.inputs.has(realPath) || NOT_A_PROMPT.test(path)) continue;
    report({
      code: 'fragment-unused',
      at: path,
      message: `no agent uses ${path}`,
      help: "list it under an agent's `fragments`, or delete it",
    });
  }
}

function checkUnusedVars(manifest: Manifest, fragments: readonly Fragment[], report: Report): void {
  const used = new Set<string>();
  for (const { marks, source } of fragments) {
    for (const mark of marks) {
      if (mark.kind === 'jinja')
        for (const word of source.text.slice(mark.start, mark.end).split(/\W+/)) used.add(word);
      if (mark.kind !== 'candidate' || mark.isEscaped) continue;
      const placeholder = manifest.placeholders.get(mark.name);
      for (const name of placeholder ? [placeholder.name, ...placeholder.aliases] : [mark.name]) used.add(name);
    }
  }
  for (const { value, at } of manifest.declaredVars.filter((name) => !used.has(name.value))) {
    report({
      code: 'var-unused',
      at,
      message: `no fragment uses the var \`${value}\``,
      help: `write \`{{${value}}}\` where it belongs, or remove it`,
    });
  }
}

export function checkUnused(
  manifest: Manifest,
  sources: Sources,
  files: FileSystem,
  { tools }: Declarations,
  report: Report,
): void {
  readAllMentioned(manifest, sources);
  checkUnusedFragments(manifest, sources, files, report);
  if (!manifest.declaredVars.length) return;
  const snippets = [
    ...manifest.agents.flatMap(({ entries }) => entries.flatMap(({ title }) => title?.value ?? [])),
    ...[...tools.values()].flatMap(({ content }) => ('locate' in content ? content.text : [])),
  ];
  const fragments = [...sources.fragments.values()].map(({ fragment }) => fragment);
  checkUnusedVars(manifest, [...fragments, ...snippets.map((text) => parseSnippet({ path: '', text }))], report);
}
