import { agentsMd } from './agents-md.js';
import { claudeCode } from './claude-code.js';
import { cursor } from './cursor.js';
import { kimiCli } from './kimi-cli/index.js';
import { kimiCode } from './kimi-code.js';
import { moduleTarget } from './module/index.js';
import { opencode } from './opencode.js';
import { python } from './python/index.js';
import type { RuntimeTarget } from './shared/reading.js';
import { skill } from './skill.js';

export const TARGETS: ReadonlyMap<string, RuntimeTarget> = new Map([
  ['kimi-cli', kimiCli],
  ['kimi-code', kimiCode],
  ['claude-code', claudeCode],
  ['opencode', opencode],
  ['cursor', cursor],
  ['skill', skill],
  ['agents-md', agentsMd],
  ['module', moduleTarget],
  ['python', python],
]);
