import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { compiled, section } from './compiled.js';

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: [`src/${entry}/index.ts`],
    globalName: 'api',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const [{ text, contents }] = outputFiles;
  // A new context has the language's own globals and none of Node's.
  return { api: runInNewContext(`${text}; api`), bytes: contents.length, inputs: Object.keys(metafile.inputs) };
}

it('the runtime stands alone in under 35 KB', async () => {
  const { api, bytes, inputs } = await bundle('runtime');
  expect(inputs.filter((path) => !path.startsWith('src/runtime/'))).toEqual([]);
  expect(bytes).toBeLessThan(35_000);
  expect(api.render(compiled({ sections: [section(['Hello'])] })).text).toBe('Hello\n');
});

it('the conversation functions need only files of the runtime', async () => {
  const { api, inputs } = await bundle('conversation');
  expect(inputs.filter((path) => !/^src\/(runtime|conversation)\//.test(path))).toEqual([]);
  expect(api.advise([{ role: 'user', content: 'Hello' }], { limit: 1000 }).action).toBe('continue');
});
