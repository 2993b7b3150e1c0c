import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, REPOSITORY } from '../support/project.js';
import { nodesOf, remark } from './markdown.js';

const repository = new Project(REPOSITORY);
const manual = readdirSync(repository.path('docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = new Map(
  ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...manual].map((page) => [
    page,
    nodesOf(remark.parse(repository.read(page))),
  ]),
);

/** The anchor that GitHub gives to a heading. */
const anchorOf = (heading) =>
  nodesOf(heading)
    .map(({ value }) => value ?? '')
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

const linksOf = (page) =>
  pages.get(page).flatMap(({ url }) => (url === undefined || /^[a-z]+:/.test(url) ? [] : [url]));

function resolves(page, url) {
  const [path, anchor] = url.split('#');
  const file = path ? join(dirname(page), path) : page;
  if (!anchor) return repository.has(file);
  return pages.get(file)?.some((node) => node.type === 'heading' && anchorOf(node) === anchor);
}

test.each([...pages.keys()])('every relative link and anchor in %s resolves', (page) => {
  expect(linksOf(page).filter((url) => !resolves(page, url))).toEqual([]);
});

test('the README links to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(manual));
});
