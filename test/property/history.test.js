// Two people work on one project through real git. Whatever they do, no `build` or `pull` loses or revives their text.
import fc from 'fast-check';
import { build, check, pull } from 'promptc';
import { expect, test } from 'vitest';
import { settings } from '../support/property.js';
import { OUTPUTS, SOURCES, sentencesIn, Team } from '../support/team.js';

const FORCE = { force: true };

const WEIGHTS = {
  editSource: 4,
  editAndBuild: 4,
  editOutput: 5,
  saveCommittedCopy: 1,
  openOrSave: 2,
  format: 1,
  commit: 4,
  restore: 1,
  sync: 5,
  cloneAnew: 2,
  build: 2,
  pull: 4,
};

const step = fc.record({
  action: fc.oneof(...Object.entries(WEIGHTS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) }))),
  who: fc.nat(1),
  file: fc.nat(11),
  line: fc.nat(11),
  change: fc.constantFrom('add', 'add', 'delete', 'rewrite'),
  way: fc.constantFrom('merge', 'rebase', 'squash'),
  isShallow: fc.boolean(),
});

const history = fc.record({
  lock: fc.constantFrom('paths', 'full'),
  isManaged: fc.boolean(),
  steps: fc.array(fc.noBias(step), { minLength: 6, maxLength: 20, size: 'max' }),
});

const sentencesOf = (clone, paths) => sentencesIn(...paths.map((path) => (clone.has(path) ? clone.read(path) : '')));

/** Runs a command, and checks what it did to each sentence. A build that completes a pull is given that pull's backups. */
async function watched(team, clone, command, options = {}, backupsOfPull = []) {
  const [sources, outputs] = [SOURCES, OUTPUTS].map((paths) => sentencesOf(clone, paths));
  const before = clone.contents();
  const result = await command({ config: clone.folder, ...options });
  if (!result.ok) expect(clone.contents()).toEqual(before);

  const sourcesNow = sentencesOf(clone, SOURCES);
  const copies = [...result.backups, ...backupsOfPull].map(({ copy }) => copy);
  const kept = sentencesOf(clone, [...SOURCES, ...OUTPUTS, ...copies]);
  const changed = [...new Set([...sources.keys(), ...sourcesNow.keys()])].filter(
    (number) => sources.get(number) !== sourcesNow.get(number),
  );
  if (command !== pull) expect(changed).toEqual([]);
  const committed = sentencesIn(
    changed.length ? team.git(clone, 'show', ...SOURCES.map((path) => `HEAD:${path}`)) : '',
  );
  const { deleted, overwritten } = team;

  const isDeleted = (number) =>
    deleted.source.has(number) || deleted.output.has(number) || (overwritten.has(number) && committed.has(number));
  const lost = [...sources.keys(), ...outputs.keys()].filter((number) => !kept.has(number) && !isDeleted(number));
  expect(lost, 'sentences that were lost').toEqual([]);

  const undoesCommit = (number) => {
    const [old, now] = [sources.get(number), sourcesNow.get(number)];
    if (old !== committed.get(number) || overwritten.has(number)) return false;
    if (old && now) return now.startsWith('*');
    return old ? !deleted.output.has(number) : team.deletionsIn(clone).committed.includes(number);
  };
  expect(changed.filter(undoesCommit), 'committed edits that were undone').toEqual([]);
  return result;
}

async function play({ steps, ...setUp }, counts) {
  const team = new Team(setUp);
  const buildIn = async (clone, options, backupsOfPull) => {
    const { ok, written } = await watched(team, clone, build, options, backupsOfPull);
    counts[ok ? 'built' : 'buildsRefused'] += Number(!ok || written.length > 0);
    return ok;
  };
  const pullIn = async (clone) => {
    const { ok, pulled, backups } = await watched(team, clone, pull, { shared: true });
    counts[ok ? 'pulled' : 'pullsRefused'] += Number(!ok || pulled.length > 0);
    if (ok) expect(await buildIn(clone, {}, backups), 'a build after a pull').toBe(true);
    return ok;
  };
  const actions = {
    editSource: (clone, details) => team.edit(clone, 'source', details),
    editOutput: (clone, details) => team.edit(clone, 'output', details),
    editAndBuild(clone, details) {
      team.edit(clone, 'source', details);
      return buildIn(clone);
    },
    sync: (clone, details) => team.sync(clone, details, async () => (await buildIn(clone)) || buildIn(clone, FORCE)),
    build: (clone) => buildIn(clone),
    pull: pullIn,
  };
  try {
    await buildIn(team.clones[0]);
    team.share();
    for (const { action, who, ...details } of steps)
      await (actions[action] ?? team[action].bind(team))(team.clones[who], details);
    // Whatever has happened, there is a way back to a project that passes `check`.
    for (const clone of team.clones) {
      if (!(await pullIn(clone))) expect(await buildIn(clone, FORCE)).toBe(true);
      expect((await check({ config: clone.folder })).ok).toBe(true);
    }
  } finally {
    team.close();
  }
}

test('no history of two clones loses a sentence, or undoes a committed edit', { timeout: 0 }, async ({ annotate }) => {
  const { numRuns, seed } = settings(100);
  const counts = { built: 0, buildsRefused: 0, pulled: 0, pullsRefused: 0 };
  await fc.assert(
    fc.asyncProperty(history, (each) => play(each, counts)),
    { numRuns, seed },
  );
  await annotate(JSON.stringify(counts));
  // A promptc that refused everything would lose nothing either.
  expect(counts.built).toBeGreaterThan(4 * counts.buildsRefused);
  expect(counts.pulled).toBeGreaterThan(Math.max(counts.pullsRefused, numRuns / 2));
});
