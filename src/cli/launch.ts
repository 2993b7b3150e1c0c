// The `promptc` executable. It starts the program's chunks from V8's code cache, which saves compiling them on each run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

type Program = typeof import('./main.js');
type Chunk = (load: (name: string) => unknown, module: { exports: object }, url: URL) => void;
type PackageChunk = { readonly namespace: Readonly<Record<string, unknown>> };

/** Only the V8 that made a code cache can use it. Any other compiles the chunk as usual. */
export function codeCachePath(name: string): string {
  return join(__dirname, `${name}.v8-${process.versions.v8}-${process.platform}-${process.arch}.bin`);
}

function readCodeCache(name: string): Buffer | undefined {
  try {
    return readFileSync(codeCachePath(name));
  } catch {
    return undefined;
  }
}

/** Stands for a package until one of its exports is read. The proxy is the prototype, which esbuild's interop keeps. */
function onFirstUse(loadPackage: () => unknown): unknown {
  // The interop asks for `__esModule` at once, and then leaves the default export alone.
  const get = (_target: object, key: string): unknown =>
    key === '__esModule' || (loadPackage() as PackageChunk).namespace[key];
  return Object.create(new Proxy({}, { get }));
}

/** Each call of `instantiate` gives a copy of the program that shares no state with the others. */
export function loadProgram(): { readonly scripts: ReadonlyMap<string, Script>; readonly instantiate: () => Program } {
  const scripts = new Map<string, Script>();
  const url = pathToFileURL(__filename);

  function chunkOf(name: string): Chunk {
    const filename = join(__dirname, name);
    const script =
      scripts.get(name) ?? new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readCodeCache(name) });
    scripts.set(name, script);
    return script.runInThisContext();
  }

  function instantiate(): Program {
    const loaded = new Map<string, unknown>();
    const run = (name: string): unknown => {
      if (!loaded.has(name)) {
        const module = { exports: {} };
        chunkOf(name)(load, module, url);
        // esbuild exports through getters, which are slow in a loop. No export is ever assigned again.
        loaded.set(name, { ...module.exports });
      }
      return loaded.get(name);
    };
    const load = (name: string): unknown => {
      if (name.startsWith('./package-')) return onFirstUse(() => run(name));
      return name.startsWith('./') ? run(name) : require(name);
    };
    return load('./program.js') as Program;
  }

  return { scripts, instantiate };
}

if (require.main === module) void loadProgram().instantiate().start();
