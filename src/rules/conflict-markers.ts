import { covers, type Range } from '../base/source-file.js';
import { nodesOf, type Rule } from '../compiler/index.js';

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

export const conflictMarkers: Rule<'conflict-markers'> = {
  code: 'conflict-markers',
  severity: 'error',
  summary: "A fragment holds git's conflict markers.",
  reason:
    'After a merge that was not finished, both sides of the conflict would reach the model. A code fence that ' +
    "only shows such markers is fine, unless the conflict opens or closes outside the fence. Git's markers " +
    'inside a fence look the same as an example, so those are not found.',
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
        message: "git's conflict markers are still in this file",
        help: 'resolve the conflict and delete the marker lines; to show markers to the model, put them in a code fence',
      });
    }
  },
};
