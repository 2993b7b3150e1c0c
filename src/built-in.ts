import type { Extensions } from './compiler/model.js';
import { RULES } from './rules/index.js';
import { filePlaceOf, runtimeBySettings } from './targets/detect.js';
import { TARGETS } from './targets/index.js';
import { carryOver } from './targets/meaning/carry-over.js';
import { SKILL_FILE } from './targets/shared/file-names.js';

/** The targets and rules that every compilation is given. */
export const BUILT_IN: Extensions = {
  targets: TARGETS,
  runtimes: {
    folderFile: SKILL_FILE,
    placeOf: filePlaceOf,
    targetOf: (settings) => runtimeBySettings(settings)?.target,
    carryOver,
  },
  rules: RULES,
};
