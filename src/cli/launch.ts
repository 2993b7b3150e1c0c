// The `promptc` executable. It starts the bundled program from V8's code cache, which saves compiling it on each run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const PROGRAM_PATH = join(__dirname, 'program.js');
/** Only the V8 that made a code cache can use it. Any other compiles the program as usual. */
export const CODE_CACHE_PATH: string = join(
  __dirname,
  `v8-${process.versions.v8}-${process.platform}-${process.arch}.bin`,
);

function readCodeCache(): Buffer | undefined {
  try {
    return readFileSync(CODE_CACHE_PATH);
  } catch {
    return undefined;
  }
}

export function loadProgram(): { readonly script: Script; readonly run: () => void } {
  const script = new Script(readFileSync(PROGRAM_PATH, 'latin1'), {
    filename: PROGRAM_PATH,
    cachedData: readCodeCache(),
  });
  const program: (load: NodeJS.Require, path: string) => void = script.runInThisContext();
  return { script, run: () => program(require, PROGRAM_PATH) };
}

if (require.main === module) loadProgram().run();
