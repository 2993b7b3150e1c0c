import { posix } from 'node:path';
import type { RuntimeFacts } from '../../compiler/model.js';
import { toolGroups, toolsLeftOut } from '../shared/facts.js';

const KIMI_TOOLS = toolGroups(
  'Shell ReadFile ReadMediaFile WriteFile StrReplaceFile Glob Grep SearchWeb FetchURL SetTodoList AskUserQuestion Agent/Task',
);

export const kimiCliFacts: RuntimeFacts = {
  missingTools: (options) =>
    toolsLeftOut(KIMI_TOOLS, options.get('allowed_tools') ?? options.get('tools'), options.get('exclude_tools')),
  references(options, folder) {
    const parent = options.itemsOf('extend').filter(({ text }) => text !== 'default');
    return [...parent, ...options.entriesOf('subagents').flatMap((agent) => agent.get('path') ?? [])]
      .map(({ path }) => path)
      .filter(({ value }) => !/^(?:[/~]|[a-z]:)/i.test(value))
      .map((name) => ({ kind: 'file', name, paths: [posix.join(folder, name.value)] }));
  },
};
