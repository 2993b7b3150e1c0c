import { unlessRefused } from '../base/diagnostic.js';
import type { Files } from '../base/files/file-system.js';
import { isIgnoredByGit } from '../base/files/ignored.js';
import { isInside } from '../base/files/paths.js';
import type { Rule } from '../compiler/model.js';

const NOT_A_PROMPT = /(?:^|\/)(?:readme|license|licence|notice|changelog)\.\w+$/i;

/** A warning is not worth stopping the build for where git cannot be run. */
function isPrivate(realPath: string, layer: string, files: Files): boolean {
  return unlessRefused(() => isIgnoredByGit(realPath, [layer, files.host.root], files)) ?? false;
}

export const fragmentUnused: Rule<'fragment-unused'> = {
  code: 'fragment-unused',
  severity: 'warning',
  summary: 'No agent lists or includes a file of the last layer.',
  reason:
    'Someone may edit it and expect a prompt to change. Earlier layers and packages are shared with other projects, and a ' +
    'layer that holds the manifest holds much else, so neither is searched. A README, a licence or a file that ' +
    'git ignores does not count.',
  bad: [{ text: 'Be brief.\n', files: { 'sources/old.md': 'Be thorough.\n' } }],
  good: [{ text: 'Be brief. {file:tone.md}\n', files: { 'sources/tone.md': 'Be kind.\n' } }],
  checkProject({ project: { layers, files, allFragments }, inputs }, report) {
    const last = layers.at(-1);
    if (!last || last.packageName || isInside(last.realPath, files.host.folder)) return;
    for (const { path, realPath } of allFragments(layers.length - 1)) {
      if (inputs.has(realPath) || NOT_A_PROMPT.test(path)) continue;
      if (isPrivate(realPath, last.realPath, files)) continue;
      report({
        at: path,
        message: `no agent uses ${path}`,
        help: "list it under an agent's `fragments`, or delete it",
      });
    }
  },
};
