import { agentsMd } from './agents-md.js';
import { claudeCode } from './claude/agent.js';
import { claudeCommand } from './claude/command.js';
import { claudeRule } from './claude/rule.js';
import { codexAgent } from './codex-agent/index.js';
import { copilotAgent } from './copilot/agent.js';
import { copilotInstructions } from './copilot/instructions.js';
import { cursor } from './cursor.js';
import { geminiAgent } from './gemini-agent.js';
import { kimiCli } from './kimi-cli/index.js';
import { kimiCode } from './kimi-code.js';
import { markdown } from './markdown.js';
import { moduleTarget } from './module/index.js';
import { opencode } from './opencode.js';
import { python } from './python/index.js';
import type { RuntimeTarget } from './shared/reading.js';
import { skill } from './skill.js';

export const TARGETS: ReadonlyMap<string, RuntimeTarget> = new Map([
  ['kimi-cli', kimiCli],
  ['kimi-code', kimiCode],
  ['claude-code', claudeCode],
  ['claude-rule', claudeRule],
  ['claude-command', claudeCommand],
  ['copilot-agent', copilotAgent],
  ['copilot-instructions', copilotInstructions],
  ['gemini-agent', geminiAgent],
  ['codex-agent', codexAgent],
  ['opencode', opencode],
  ['cursor', cursor],
  ['skill', skill],
  ['agents-md', agentsMd],
  ['markdown', markdown],
  ['module', moduleTarget],
  ['python', python],
]);
