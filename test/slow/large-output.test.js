import { spawn } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, ENV, project } from '../support/project.js';

test('a diff of 50 MB arrives whole through a slow pipe', async () => {
  const line = `${'é'.repeat(49)}x\n`;
  const folder = project({ 'big.txt': '' }).commit();
  folder.write({ 'big.txt': line.repeat(500_000) });
  const child = spawn(process.execPath, [CLI, 'assemble', '--diff', 'The end.'], { cwd: folder.path(), env: ENV });
  onTestFinished(() => child.kill());
  const chunks = [];
  for await (const chunk of child.stdout) {
    if (chunks.push(chunk) % 50 === 1) await pause(20);
  }
  const output = Buffer.concat(chunks).toString();
  const body = output.slice(output.indexOf('@@\n') + 3);
  // Compared here, since a failing matcher would print both.
  expect(body === `${`+${line}`.repeat(500_000)}\`\`\`\n\nThe end.\n`).toBe(true);
});
