// The steps that commands are made of. They load the compiler, so the library's entries reach them through `import()`.
export { apply, rememberResult } from './apply.js';
export { baselineAt } from './baseline-at.js';
export { compare, compareWith } from './compare.js';
export { compile } from './compile.js';
export { findDrift, findFrozenChanges } from './drift.js';
export { planWrites } from './plan.js';
export { readPrevious } from './previous.js';
