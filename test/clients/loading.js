import { posix } from 'node:path';
import { context } from 'promptc';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { generatedRepository } from './generated-repository.js';
import { runOffline } from './offline.js';
import * as settings from './settings.js';
import { textsIn } from './support.js';

const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.PROPERTY_RUNS ?? 6) }, (_, index) => FIRST_SEED + index);

/** How to start each client so that the model reads one file. */
const RUNS = {
  'claude-code': ({ claudeCode }, file) => ({
    command: [...claudeCode, '-p', 'hi'],
    env: settings.CLAUDE_CODE,
    toolCall: { name: 'Read', input: { file_path: file } },
  }),
  codex: ({ codex }, file, top) => ({
    command: [...codex, ...settings.CODEX_FLAGS, 'exec', '--model', 'mock', 'hi'],
    homeFiles: settings.codexHome(top),
    toolCall: { name: 'exec_command', input: { cmd: `cat ${file}` } },
  }),
  'gemini-cli': ({ gemini }, file) => ({
    command: [...gemini, '-m', 'gemini-2.5-flash', '-p', 'hi', '--yolo'],
    env: settings.GEMINI,
    homeFiles: settings.GEMINI_HOME,
    toolCall: { name: 'read_file', input: { file_path: file } },
  }),
  copilot: ({ copilot }, file) => ({
    command: [...copilot, '-p', 'hi', '--allow-all-tools', '--no-auto-update'],
    env: settings.COPILOT,
    toolCall: { name: 'view', input: { path: file } },
  }),
  opencode: ({ opencode }, file) => ({
    command: [...opencode, 'run', '--title', 'test', 'hi'],
    env: settings.OPENCODE,
    homeFiles: settings.OPENCODE_HOME,
    toolCall: { name: 'read', input: { filePath: file } },
  }),
  'kimi-code': ({ kimiCode }, file) => ({
    command: [...kimiCode, '-p', 'hi'],
    env: settings.KIMI_CODE,
    toolCall: { name: 'Read', input: { path: file } },
  }),
};

const marksIn = (text) => text.match(/«[^«»\n]*»/g) ?? [];
/** Some clients draw the folder's tree, which offers nothing. */
const entriesIn = (text) => [...new Set(text.replace(/^.*[├└]─.*$/gm, '').match(/entry-\d+/g))].sort();

/** Claude Code takes one folder's scoped rules in the disk's order, and `context` by name. */
function inSettledOrder(marks) {
  const runs = [];
  const shelfOf = (mark) => /^.*\.claude\/rules\/scoped/.exec(mark ?? '')?.[0];
  for (const mark of marks)
    if (shelfOf(mark) && shelfOf(mark) === shelfOf(runs.at(-1)?.[0])) runs.at(-1).push(mark);
    else runs.push([mark]);
  return runs.flatMap((run) => run.sort());
}

export function testLoading(clientsOf) {
  describe.each(Object.keys(RUNS))('is what %s sends', (name) => {
    it.each(SEEDS)('in repository %i', async (seed) => {
      const { files, links, start, touched } = generatedRepository(seed);
      const top = project(files).link(links).commit();
      const cwd = top.inside(start);
      const { command, env, ...options } = RUNS[name](clientsOf(), top.path(touched), top.folder);
      const { status, stderr, requests } = runOffline(command, cwd, env, options);
      expect(status, stderr).toBe(0);
      expect(requests).toHaveLength(2);

      for (const [request, worksOn] of [
        [requests[0], []],
        [requests[1], [posix.relative(start, touched)]],
      ]) {
        const { runtimes } = await context({ cwd: cwd.folder, files: worksOn, runtimes: [name], print: true });
        const [{ text, files: listed }] = runtimes;
        // Some protocols have the system prompt after the messages.
        const { system, systemInstruction, ...rest } = request;
        const sent = textsIn([system, systemInstruction, rest]).join('\n');
        expect(inSettledOrder(marksIn(text))).toEqual(inSettledOrder(marksIn(sent)));

        const loaded = listed.filter(({ when }) => when !== 'listed').map(({ path }) => path);
        const [, ...parts] = text.split(/^<!-- ([^\s@]+\.md) -->\n/m);
        expect(parts.filter((_part, index) => index % 2 === 0)).toEqual(loaded);
        const longLines = text.split('\n').filter((line) => line.includes('é word'));
        expect(longLines.filter((line) => !sent.includes(line.trimEnd()))).toEqual([]);
        const offered = listed.filter(({ when }) => when === 'listed').map(({ path }) => path);
        expect(entriesIn(offered.join())).toEqual(entriesIn(sent));
      }
    });
  });
}
