import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { layOutRepository, readRepository, repositoryNames } from '../support/repositories.js';

const AGENT_FILE =
  /(?:^|\/)(?:AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions|BUGBOT)\.md$|\.(?:agent|instructions)\.md$|^\.\w+\/agents\/[^/]+\.md$/;

/** Each reason, with what makes it true. */
const REASONS = [
  [/^it is a symbolic link to /, (path, { links }) => path in links],
  [/^it is a README/, (path) => /\/README\./.test(path)],
  [
    /^it is a side file of the skill (.+)/,
    (path, { files }, skill) => `${skill}/SKILL.md` in files && path.startsWith(`${skill}/`),
  ],
];

describe.each(repositoryNames())('the repository %s', (name) => {
  it('has no copies to mirror, so `adopt` with no path adds nothing', { timeout: 300_000 }, () => {
    const made = layOutRepository(name, project());
    expect(made.json('adopt')).toMatchObject({ status: 0, mirrors: [], written: [] });
    expect(made.git('status', '--porcelain', '--ignored')).toBe('');
  });

  it('is adopted with no change to a tracked file', { timeout: 300_000 }, () => {
    const repository = readRepository(name);
    const made = layOutRepository(name, project());
    const { status, adopted, skipped } = made.json('adopt', '.');
    expect(status).toBe(0);
    // Without the originals, a build cannot pass by leaving them alone.
    for (const { path } of adopted) made.remove(path);
    expect(made.build().run('check').status).toBe(0);
    expect(made.git('status', '--porcelain', '--untracked-files=no')).toBe('');

    const listed = new Set([...adopted, ...skipped].map(({ path }) => path));
    expect(Object.keys(repository.files).filter((path) => AGENT_FILE.test(path) && !listed.has(path))).toEqual([]);
    const isTrue = ({ path, reason }) =>
      REASONS.some(([pattern, holds]) => pattern.test(reason) && holds(path, repository, pattern.exec(reason)[1]));
    expect(skipped.filter((each) => !isTrue(each))).toEqual([]);
  });
});
