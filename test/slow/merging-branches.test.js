// Random branches, merged in pairs by real git, under `lock: paths`.
import fc from 'fast-check';
import { build, check } from 'promptc';
import { expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';

const SEED = 13;
const BRANCHES = 32;
const PAIRS = 200;
const AGENTS = ['ant', 'bee', 'cat', 'dog', 'eel', 'fox', 'gnu', 'hen'];
const FRAGMENTS = ['shared', ...AGENTS];
const PARAGRAPHS = 12;

const agentEntry = (name, fragments) =>
  `  ${name}:\n    description: The ${name}\n    fragments: [${fragments}]\n    targets:\n      claude-code: {}\n`;

function startingFiles() {
  const paragraphs = (name) => Array.from({ length: PARAGRAPHS }, (_, index) => `Rule ${index} of ${name}.\n`);
  const agents = AGENTS.map((name) => agentEntry(name, `${name}.md, shared.md`)).join('');
  return {
    [MANIFEST]: `lock: paths\noutDir: null\nagents:\n${agents}`,
    ...Object.fromEntries(FRAGMENTS.map((name) => [`sources/${name}.md`, paragraphs(name).join('\n')])),
  };
}

const fragment = fc.constantFrom('shared', 'shared', 'shared', ...FRAGMENTS);
const branch = fc.record({
  edits: fc.array(fc.tuple(fragment, fc.nat(PARAGRAPHS - 1)), { minLength: 1, maxLength: 2 }),
  change: fc.constantFrom('none', 'add an agent', 'add an agent', 'remove an agent', 'add a target', 'drop a target'),
  agent: fc.constantFrom(...AGENTS),
});

function applyBranch(app, { edits, change, agent }, id) {
  for (const [name, index] of edits) app.edit(`sources/${name}.md`, `Rule ${index} `, `Rule ${index} (by ${id}) `);
  const entry = agentEntry(agent, `${agent}.md, shared.md`);
  // The new agents' names sort together, which a lock in alphabetical order could not merge.
  const replacement = {
    'add an agent': entry + agentEntry(`new-${id}`, `new-${id}.md`),
    'remove an agent': '',
    'add a target': `${entry}      opencode: {}\n`,
    'drop a target': entry.replace('claude-code: {}', '{}'),
  }[change];
  if (change === 'add an agent') app.write({ [`sources/new-${id}.md`]: `Be ${id}.\n` });
  if (replacement !== undefined) app.edit(MANIFEST, entry, replacement);
}

/** An output that one branch adds cannot hold the other's edit, so no kind of lock could spare that build. */
const missesAnEdit = (a, b) =>
  a.change === 'add a target' && b.edits.some(([name]) => ['shared', a.agent].includes(name));

function conflictsOfMerge(app, ours, theirs) {
  app.git('checkout', '--force', '--detach', ours);
  try {
    app.git('merge', '--no-edit', theirs);
    return [];
  } catch {
    const conflicts = app.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
    expect(conflicts).not.toEqual([]);
    return conflicts;
  }
}

test(`${PAIRS} pairs of branches merge with no conflict in the lock, and pass check with no rebuild`, async () => {
  const app = project(startingFiles());
  const errorsOf = async (command, config = app.folder) =>
    (await command({ config })).diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  expect(await errorsOf(build)).toEqual([]);
  const base = app.commit().read(LOCK);
  const branches = fc.sample(branch, { seed: SEED, numRuns: BRANCHES, unbiased: true });
  for (const [id, each] of branches.entries()) {
    app.git('checkout', '-b', `b${id}`, 'main');
    applyBranch(app, each, id);
    expect(await errorsOf(build)).toEqual([]);
    expect(app.commit().read(LOCK) === base).toBe(each.change === 'none');
  }

  const all = branches.flatMap((_, a) => branches.slice(0, a).map((_other, b) => [a, b]));
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed: SEED, numRuns: 1 });
  const counts = { clean: 0, bothChangedTheLock: 0, rebuilt: 0 };
  for (const [a, b] of shuffled) {
    const [ours, theirs] = [branches[a], branches[b]];
    const conflicts = conflictsOfMerge(app, `b${a}`, `b${b}`);
    expect(conflicts, `b${a} and b${b}`).not.toEqual([LOCK]);
    if (conflicts.length) continue;
    if (missesAnEdit(ours, theirs) || missesAnEdit(theirs, ours)) {
      if (counts.rebuilt++ < 10) expect(await errorsOf(build, app.remove('.promptc').folder)).toEqual([]);
      continue;
    }
    expect(await errorsOf(check), `b${a} and b${b}`).toEqual([]);
    if (ours.change !== 'none' && theirs.change !== 'none') counts.bothChangedTheLock++;
    if (++counts.clean === PAIRS) break;
  }
  expect(counts.clean).toBe(PAIRS);
  expect(counts.bothChangedTheLock).toBeGreaterThan(PAIRS / 4);

  const [output] = app.git('ls-files', '.claude').split('\n');
  app.write({ [output]: `${app.read(output)}\nA rule added by hand.\n` }).commit();
  const clone = project();
  clone.git('clone', app.folder, '.');
  expect(await errorsOf(build, clone.folder)).toEqual(['output-modified']);
  expect(clone.read(output)).toContain('by hand');
}, 300_000);
