import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, ENV, project } from '../support/project.js';
import { editorIn, FILES } from './helpers.js';

test.each([[['--stdio', `--clientProcessId=${process.pid}`]], [['--clientProcessId', `${process.pid}`]]])(
  'serves an editor that passes %j',
  async (args) => {
    const editor = await editorIn(project(FILES).folder, { args });
    expect(await editor.request('promptc/projects', {})).toHaveLength(1);
  },
);

test('stops once that process has ended, though its input stays open', async () => {
  const client = spawn(process.execPath, ['-e', '']);
  await once(client, 'exit');
  const server = spawn(process.execPath, [CLI, 'lsp', `--clientProcessId=${client.pid}`], { env: ENV });
  onTestFinished(() => server.kill());
  expect(await once(server, 'exit')).toEqual([1, null]);
});
