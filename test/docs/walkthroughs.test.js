import { expect, test } from 'vitest';
import { Project, project, REPOSITORY } from '../support/project.js';
import { follow } from './walkthrough.js';

const PAGES = ['README.md', 'docs/tutorial.md', 'docs/applications.md', 'docs/repositories.md'];

test.each(PAGES)('the commands in %s print what it shows', (page) => {
  const sessions = follow(new Project(REPOSITORY).read(page), project());
  expect(sessions).not.toEqual([]);
  for (const { shown, actual } of sessions) expect(actual).toBe(shown);
});
