export type { AdoptOptions, AdoptResult } from './api/adopt.js';
export { adopt } from './api/adopt.js';
export type { AssembleResult } from './api/assemble/assemble.js';
export { assemble } from './api/assemble/assemble.js';
export type { AssembleOptions } from './api/assemble/options.js';
export { build } from './api/build.js';
export { check } from './api/check.js';
export { compile } from './api/compile.js';
export type {
  CompiledAgent,
  CompiledFragment,
  CompiledSegment,
  CompileOptions,
  CompileResult,
} from './api/compile-types.js';
export type { BuildOptions, CheckOptions, DiffOptions, Options } from './api/context/options.js';
export { diff } from './api/diff.js';
export type { PullOptions, PullResult } from './api/pull/options.js';
export { pull } from './api/pull.js';
export { context } from './api/repository/context.js';
export type { ContextOptions, ContextResult } from './api/repository/context-options.js';
export type { LintOptions, LintResult } from './api/repository/lint.js';
export { lint } from './api/repository/lint.js';
export type { Watcher, WatchOptions } from './api/watch.js';
export { watch } from './api/watch.js';
export type { Diagnostic } from './base/diagnostic.js';
export type { ContextFile, RuntimeContext } from './report/context/describe.js';
export type { DiagnosticCode } from './rules/index.js';
export type { AgentReport, Change, Edit, Result } from './snapshot/result.js';
