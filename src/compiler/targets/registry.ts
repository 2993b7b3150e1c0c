import { agentsMd } from './agents-md.js';
import { claudeCode } from './claude-code.js';
import { cursor } from './cursor.js';
import { kimiCli } from './kimi-cli.js';
import { kimiCode } from './kimi-code.js';
import { moduleTarget } from './module.js';
import { opencode } from './opencode.js';
import { skill } from './skill.js';
import type { Target } from './target.js';

export const TARGETS: ReadonlyMap<string, Target> = new Map([
  ['kimi-cli', kimiCli],
  ['kimi-code', kimiCode],
  ['claude-code', claudeCode],
  ['opencode', opencode],
  ['cursor', cursor],
  ['skill', skill],
  ['agents-md', agentsMd],
  ['module', moduleTarget],
]);
