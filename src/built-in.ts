import type { Extensions } from './compiler/index.js';
import { RULES } from './rules/index.js';
import { runtimeBySettings } from './targets/detect.js';
import { TARGETS } from './targets/index.js';
import { carryOver } from './targets/meaning/carry-over.js';

/** The targets and rules that every compilation is given. */
export const BUILT_IN: Extensions = {
  targets: TARGETS,
  runtimes: { targetOf: (settings) => runtimeBySettings(settings)?.target, carryOver },
  rules: RULES,
};
