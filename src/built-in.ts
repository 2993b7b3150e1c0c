import type { CompileInput } from './compiler/index.js';
import { TARGETS } from './targets/index.js';

/** What every compilation is given. */
export const BUILT_IN: Pick<CompileInput, 'targets'> = { targets: TARGETS };
