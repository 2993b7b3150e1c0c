import { expect, test } from 'vitest';
import { Project, project, REPOSITORY } from '../support/project.js';
import { follow } from './walkthrough.js';

test.each(['tutorial', 'applications', 'repositories'])('the commands in docs/%s.md print what it shows', (page) => {
  const sessions = follow(new Project(REPOSITORY).read(`docs/${page}.md`), project());
  expect(sessions).not.toEqual([]);
  for (const { shown, actual } of sessions) expect(actual).toBe(shown);
});
