import { decodeSource } from '../base/decode.js';
import { ignoreProblems } from '../base/diagnostic.js';
import { relativePath } from '../base/files/paths.js';
import { covers, type Range } from '../base/source-file.js';
import { type Finding, nodesOf, type Project, type Rule } from '../compiler/model.js';

/** Git's markers are seven characters long, or longer in a nested conflict, and the outer two carry a label. */
const MARKER = /^(?:<{7,} .*|={7,}$|>{7,} .*)/gm;

/** Each conflict as its three marker lines. */
function conflictsIn(text: string): Range[][] {
  if (!text.includes('<<<<<<< ')) return [];
  const markers = [...text.matchAll(MARKER)];
  const kinds = markers.map(([line]) => line[0]).join('');
  return Array.from(kinds.matchAll(/<=+>/g), ({ 0: found, index }) =>
    markers.slice(index, index + found.length).map((line) => ({ start: line.index, end: line.index + line[0].length })),
  );
}

const STILL_MARKED = "git's conflict markers are still in this file";

/** A conflict over a deleted or a binary file has no markers. */
function unmergedSource(realPath: string, { files }: Project): Finding {
  const path = relativePath(files.host.folder, realPath);
  const source = decodeSource(path, files.read(realPath) ?? new Uint8Array(), ignoreProblems);
  const opener = source && conflictsIn(source.text)[0]?.[0];
  if (opener)
    return { at: { source, ...opener }, message: STILL_MARKED, help: 'resolve the conflict, then `git add` the file' };
  return { at: path, message: `git lists ${path} as unmerged`, help: 'if the file is as you want it, `git add` it' };
}

export const conflictMarkers: Rule<'conflict-markers'> = {
  code: 'conflict-markers',
  severity: 'error',
  checksMirrors: true,
  summary: "A source holds git's conflict markers, or git lists it as unmerged.",
  reason:
    'After a merge that was not finished, both sides of the conflict would reach the model. A code fence that ' +
    'only shows such markers is fine, unless git lists the file as unmerged. Side files count too.',
  bad: [{ text: '<<<<<<< HEAD\nBe brief.\n=======\nBe thorough.\n>>>>>>> main\n' }],
  good: [{ text: 'Resolve conflicts like this one:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n' }],
  checkText({ source, tree, spanOf }, _project, report) {
    const conflicts = conflictsIn(source.text);
    const fences = conflicts.length ? nodesOf(tree, 'code').filter(({ isFenced }) => isFenced) : [];
    for (const markers of conflicts) {
      const [opener] = markers;
      if (!opener || markers.every(({ start }) => covers(fences, start))) continue;
      report({
        at: spanOf(opener),
        message: STILL_MARKED,
        help: 'resolve the conflict, then `git add` the file; to show markers to the model, put them in a code fence',
      });
    }
  },
  checkProject({ project, inputs }, report) {
    const { files, outputPaths } = project;
    const unmerged = files.unmergedIn(files.host.root);
    for (const realPath of unmerged.size ? inputs : [])
      if (unmerged.has(realPath.normalize('NFC')) && !outputPaths.has(realPath))
        report(unmergedSource(realPath, project));
  },
};
