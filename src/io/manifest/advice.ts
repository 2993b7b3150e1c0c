import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { relativePath } from '../../base/files/paths.js';
import { nearest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { workTreeOf } from '../work-tree.js';
import { MANIFEST_NAMES } from './names.js';
import { entriesOf, manifestsBelow } from './search.js';

/** Such as `promptc.yaml`, `.promptcrc`, `prompts.config.json` or `prompts.config.yaml.txt`. */
const LIKE_A_MANIFEST = /^\.?prompt(?:[sc]?\.ya?ml|c(?:rc)?(?:\.(?:ya?ml|json|toml))?|[sc]?[._-]config(?:\.\w+)*)$/i;

const SIGNS_OF_AGENTS = [
  ...['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.cursorrules', '.agents', '.claude', '.codex', '.cursor', '.gemini'],
  ...['.opencode', '.github/copilot-instructions.md', '.github/instructions', '.github/agents', 'skills'],
];

function isNearMiss(name: string): boolean {
  if (MANIFEST_NAMES.some((right) => right === name)) return false;
  return LIKE_A_MANIFEST.test(name) || nearest(name, MANIFEST_NAMES) !== undefined;
}

/** What someone who runs a command in a folder with no manifest most likely needs to do. */
export function adviceWithoutManifest(folder: string): string {
  const top = workTreeOf(folder);
  const folders = [folder, top ?? folder];
  const shown = (path: string): string => relativePath(process.cwd(), path);

  const [misnamed] = folders.flatMap((each) =>
    [...entriesOf(each).files].filter(isNearMiss).map((name) => join(each, name)),
  );
  if (misnamed) return `if ${shown(misnamed)} is the manifest, name it ${MANIFEST_NAMES[0]}`;

  const others = manifestsBelow(top ?? folder).map(shown);
  if (others[0]) return `there is ${listOf(others, 3)}: pass \`--config ${others[0]}\`, or run promptc in that folder`;

  const sign = folders.flatMap((each) => SIGNS_OF_AGENTS.map((name) => join(each, name))).find(existsSync);
  if (!sign) return 'start a project with `promptc init`, or name the manifest with `--config`';
  return [
    `to check ${shown(sign)} and your other agent files as they are, run \`promptc lint\`, which needs no manifest`,
    'to keep their copies for other runtimes in step, run `promptc adopt`; for new prompts, run `promptc init`',
  ].join('\n');
}
