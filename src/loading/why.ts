import { below, chainTo, isUnder, within } from './paths.js';
import { LINK_FAULTS } from './repository.js';
import type { Runtime } from './runtime.js';
import type { Loaded, Session } from './session.js';
import { SKILL_FILE } from './shelves.js';
import { agentFoldersIn, surveyOf } from './survey.js';

export interface Why {
  readonly loads: boolean;
  readonly reason: string;
}

function reasonIn(loaded: readonly Loaded[], path: string): string | undefined {
  const reasons = loaded.flatMap(({ file, reason, cut, unsure }) => {
    if (file.path !== path && file.realPath !== path) return [];
    const link = file.path === path ? '' : `, through the link ${file.path}`;
    return `${reason}${link}${cut ? `; cut, since ${cut.reason}` : ''}${unsure ? `; unsure: ${unsure}` : ''}`;
  });
  return reasons.length ? reasons.join('; and ') : undefined;
}

function whyNotItsFile({ shelves, instructionFiles }: Runtime, path: string, session: Session): string {
  const { repository } = session;
  const homes = chainTo(path);
  const skill = homes.slice(1, -1).findLast((folder) => repository.find(within(folder, SKILL_FILE)));
  for (const { folder, shape, pattern } of shelves) {
    const top = homes.map((home) => within(home, folder)).find((each) => isUnder(each, path));
    if (!top) continue;
    if (pattern.test(below(top, path))) return `it does not look in ${top}`;
    return skill && isUnder(top, skill) && !path.endsWith(SKILL_FILE)
      ? `it is a side file of the skill ${skill}, which the model may open`
      : `in ${folder} it takes only ${shape}`;
  }
  if (instructionFiles.some((name) => `/${path}`.endsWith(`/${name}`))) return 'it does not look for that file there';
  return 'it reads no file of this name or in this place, and nothing that it reads imports it';
}

/** Why a file loads in a session, or why it does not. */
export function whyOf(path: string, runtime: Runtime, session: Session): Why {
  const { repository } = session;
  const reason = reasonIn(session.loaded, path);
  if (reason) return { loads: true, reason };
  const not = (why: string): Why => ({ loads: false, reason: why });
  const known = session.skipped.get(path) ?? session.deferred.get(path) ?? LINK_FAULTS[repository.find(path) ?? 'file'];
  if (known) return not(known);
  const same = session.loaded.find(({ file }) => file.realPath === repository.realPathOf(path));
  if (same) return not(`it is a link to the file that loads as ${same.file.path}`);
  const { loaded, skipped } = surveyOf(runtime, repository, agentFoldersIn(repository));
  const elsewhere = reasonIn(loaded, path);
  return not(
    elsewhere
      ? `not here, but it would load: ${elsewhere}`
      : (skipped.get(path) ?? whyNotItsFile(runtime, path, session)),
  );
}
