import type { Extensions } from './compiler/index.js';
import { RULES } from './rules/index.js';
import { TARGETS } from './targets/index.js';

/** The targets and rules that every compilation is given. */
export const BUILT_IN: Extensions = { targets: TARGETS, rules: RULES };
