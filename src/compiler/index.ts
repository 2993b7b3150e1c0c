// Compiling a project, and working with the result. The other ways into the compiler are model.ts and syntax.ts.
export { defaultOf } from './2-link/defaults.js';
export { fillSettings } from './2-link/fill-settings.js';
export { FRAGMENT_EXTENSION, normalizeName, SourceTree } from './2-link/source-tree.js';
export { fenceLeftOpen } from './3-expand/fragments.js';
export { reservedFor } from './4-emit/budgets.js';
export { compiledPromptOf } from './4-emit/compiled-prompt.js';
export { inCase, valuesInTarget } from './4-emit/in-case.js';
export { DataOrigins, jsonSegments } from './4-emit/json.js';
export { givenByCase, settingsOfCase } from './4-emit/rendering/cases.js';
export { filledAgent, outcomesOf } from './4-emit/rendering/filled-agent.js';
export {
  type Given,
  NO_ENVIRONMENT,
  overrideFlags,
  overrideValues,
  readGiven,
  typedSetting,
} from './4-emit/rendering/given.js';
export { forApplication, type Rendering, renderAgent, transcriptOf } from './4-emit/rendering/render-agent.js';
export { traceAgent } from './4-emit/rendering/trace.js';
export { editToAllow } from './5-check/allow-edit.js';
export { allowancesIn } from './5-check/allowances.js';
export { namesInRequirements } from './5-check/uses.js';
export type { Earlier, SavedAgent } from './6-save/saved-agents.js';
export { type Compilation, type CompileInput, compileProject } from './compile.js';
export { firstPlaceholder, tokensBefore } from './tokens/prefix.js';
export { RankTable } from './tokens/rank-table.js';
export { createTokenizer } from './tokens/tokenizer.js';
