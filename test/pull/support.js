import { expect } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

export const AGENTS = 'AGENTS.md';

/** A built project with one agent, `main`, that lists these fragments and writes AGENTS.md unless `agent` says otherwise. */
export function built(fragments, { top = '', agent = 'targets: [agents-md]', list, others = '' } = {}) {
  const names = list ?? Object.keys(fragments).filter((name) => !name.startsWith('_'));
  const own = `fragments: [${names.join(', ')}]\n${agent}`.replace(/^/gm, '    ');
  return project({
    [MANIFEST]: `${top}\nagents:\n  main:\n${own}\n${others}`,
    ...Object.fromEntries(Object.entries(fragments).map(([name, text]) => [`sources/${name}`, text])),
  }).build();
}

export function append(app, file, text) {
  return app.write({ [file]: app.read(file) + text });
}

/** Pulls, expects a build to give the edited file, and returns the files that the pull changed. */
export function pulled(app, file = AGENTS, ...args) {
  const before = app.contents();
  const { status, diagnostics, written } = app.json('pull', ...args);
  expect({ status, errors: diagnostics.filter(({ severity }) => severity === 'error') }).toEqual({
    status: 0,
    errors: [],
  });
  const changed = Object.entries(app.contents()).filter(([name, text]) => text !== before[name]);
  expect(changed.map(([name]) => name)).toEqual(written.toSorted());
  expect(app.build().read(file)).toBe(before[file]);
  return Object.fromEntries(changed.map(([name, text]) => [name.replace('sources/', ''), text]));
}

/** Expects a refusal that writes nothing, and returns its diagnostics. */
export function refused(app, ...args) {
  const before = app.contents();
  const { status, diagnostics } = app.json('pull', ...args);
  expect([status, app.contents()]).toEqual([1, before]);
  return diagnostics;
}
