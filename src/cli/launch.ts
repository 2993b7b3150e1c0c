// The `promptc` executable. It starts the bundled program from V8's code cache, which saves compiling it on each run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = typeof import('./main.js');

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

/** Each call of `instantiate` gives a copy of the program that shares no state with the others. */
export function loadProgram(): { readonly script: Script; readonly instantiate: () => Program } {
  const script = new Script(readFileSync(PROGRAM_PATH, 'latin1'), {
    filename: PROGRAM_PATH,
    cachedData: readCodeCache(),
  });
  const evaluate: (load: NodeJS.Require, path: string) => Program = script.runInThisContext();
  return { script, instantiate: () => evaluate(require, PROGRAM_PATH) };
}

if (require.main === module) void loadProgram().instantiate().start();
