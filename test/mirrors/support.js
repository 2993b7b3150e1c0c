import { MANIFEST, project } from '../support/project.js';

export const CLEAN = { status: 0, codes: [] };
export const SKILLS = '{ from: .claude/skills/*/SKILL.md, targets: [skill] }';
export const RULES = '{ from: .cursor/rules/**/*.mdc, targets: [claude-rule] }';

export const skill = (name, text = 'Do it.\n') => `---\nname: ${name}\ndescription: Does ${name}\n---\n\n${text}`;
export const cursorRule = (globs, text = 'Use types.\n') =>
  `---\ndescription: Types\nglobs: ${globs}\nalwaysApply: false\n---\n${text}`;

export function mirroring(mirror, files, head = '') {
  return project({ [MANIFEST]: `${head}mirrors:\n  - ${mirror}\n`, ...files });
}
