export { assemble } from './node/assemble.js';
export type { AssembleOptions, AssembleResult } from './node/assemble-options.js';
export { build } from './node/build.js';
export { check } from './node/check.js';
export type {
  CompiledAgent,
  CompiledFragment,
  CompiledSegment,
  CompileOptions,
  CompileResult,
} from './node/compile.js';
export { compile } from './node/compile.js';
export { diff } from './node/diff.js';
export type { BuildOptions, DiffOptions, Options } from './node/options.js';
export type { Watcher, WatchOptions } from './node/watch.js';
export { watch } from './node/watch.js';
export type { AgentReport, Change, Edit, Result } from './snapshot/result.js';
export type { DiagnosticCode } from './source/codes.js';
export type { Diagnostic } from './source/diagnostic.js';
