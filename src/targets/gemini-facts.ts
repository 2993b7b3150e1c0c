import type { RuntimeFacts } from '../compiler/index.js';
import { GEMINI_TOOLS } from './gemini-agent.js';
import { toolsLeftOut } from './shared/facts.js';

const SEARCH_TOOL = ['grep_search', 'search_file_content'];
// Every sub-agent is given `complete_task`, and `replace` is too common a word.
const UNCHECKED_TOOLS = [...SEARCH_TOOL, 'complete_task', 'replace'];
const TOOL_GROUPS = [SEARCH_TOOL, ...GEMINI_TOOLS.flatMap((tool) => (UNCHECKED_TOOLS.includes(tool) ? [] : [[tool]]))];

export const geminiAgentFacts: RuntimeFacts = {
  callsByName: true,
  missingTools: (given) => toolsLeftOut(TOOL_GROUPS, given.get('tools')),
};
