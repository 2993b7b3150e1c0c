import * as v from 'valibot';
import { PLAIN_OBJECT, parseOptions } from '../base/options.js';
import type { CompileOptions, CompileResult } from './compile-types.js';
import { PROJECT_OPTIONS } from './context/options.js';
import { openProject } from './context/project.js';
import { failureOf } from './context/results.js';

const CONTENT = v.union([v.string(), v.instance(Uint8Array)], 'a string or bytes');
const FILES = v.optional(v.pipe(PLAIN_OBJECT, v.record(v.string(), CONTENT)));

/** Compiles and returns the prompts. It writes nothing, not even the cache. */
export async function compile(given: CompileOptions = {}): Promise<CompileResult> {
  try {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, files: FILES });
    const project = options.files ? undefined : openProject(options);
    return await (await import('./compile-agents.js')).compileAgents(project, options);
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, agents: [] };
  }
}
