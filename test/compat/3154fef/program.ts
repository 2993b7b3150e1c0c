// A program written against the release. It uses every export, and must keep compiling and giving the same answers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as promptc from 'promptc';
import { assemble, build, check, compile, diff, watch } from 'promptc';
import type * as conversation from 'promptc/conversation';
import { advise, compact, dueReminders, getReminder, maskToolResults } from 'promptc/conversation';
import { type Environment, type EnvironmentOptions, readEnvironment } from 'promptc/environment';
import type * as runtime from 'promptc/runtime';
import {
  anthropicSystem,
  anthropicTools,
  getTool,
  listTools,
  openaiChatTools,
  openaiResponsesTools,
  render,
} from 'promptc/runtime';
import coder from './projects/example/dist/coder/prompt.js';

const values = { CWD: '/repo', OS: 'Linux', DATE: '2026-01-31', GIT_STATUS: 'M a\n'.repeat(400), KIMI_AGENTS_MD: 'Hi' };

export async function useCompiler(config: string) {
  const options: promptc.Options = { config, agents: ['app'], strict: true, cache: false, remarkPlugins: [] };
  const compileOptions: promptc.CompileOptions = options;
  const compiled: promptc.CompileResult = await compile(compileOptions);
  const agents: readonly promptc.CompiledAgent[] = compiled.agents;
  const segments: readonly promptc.CompiledSegment[] = agents.flatMap((agent) => agent.segments);
  const fragments: readonly promptc.CompiledFragment[] = agents.flatMap((agent) => agent.fragments);
  const failed = await compile({ files: { 'prompts.config.yaml': 'agents: { a: { fragments: a.md } }' } });
  const diagnostics: readonly promptc.Diagnostic[] = failed.diagnostics;
  const codes: promptc.DiagnosticCode[] = ['text-duplicate', 'section-order', ...diagnostics.map(({ code }) => code)];

  writeFileSync(join(config, 'sources/parts/admin.md'), 'You may delete files.\n');
  const diffOptions: promptc.DiffOptions = { config, base: 'HEAD' };
  const buildOptions: promptc.BuildOptions = { config, force: false, frozen: false };
  const results: promptc.Result[] = [await check(options), await diff(diffOptions), await build(buildOptions)];
  const watchOptions: promptc.WatchOptions = { config, onResult: (result) => results.push(result) };
  const watcher: promptc.Watcher = await watch(watchOptions);
  await watcher.close();
  const reports: promptc.AgentReport[] = results.flatMap((result) => result.agents);
  const changes: promptc.Change[] = reports.flatMap((report) => report.changes);
  const edits: promptc.Edit[] = results.flatMap((result) => result.edits);

  const assembleOptions: promptc.AssembleOptions = { workDir: config, prompt: 'Go.', diff: false, values: {} };
  const assembled: promptc.AssembleResult = await assemble(assembleOptions);
  const environmentOptions: EnvironmentOptions = { workDir: config };
  const { flags, values: found }: Environment = await readEnvironment(environmentOptions);
  return {
    agents: agents.map(({ name, text, tokens, outputs }) => ({ name, text, tokens, outputs })),
    segments,
    fragments,
    codes,
    results,
    counts: [changes.length, edits.length],
    assembled,
    flags,
    instructions: found.USER_INSTRUCTIONS,
  };
}

export function useRuntime(folder: string) {
  const stored: runtime.CompiledPrompt = JSON.parse(readFileSync(join(folder, 'dist/app/prompt.json'), 'utf8'));
  const agent: runtime.Agent = stored;
  const options: runtime.RenderOptions = { values: { FOLDER: '/repo' }, flags: { role: 'guest' } };
  const prompt: runtime.RenderedPrompt = render(coder, { values, flags: { has_lsp: true, model: 'gpt-5' } });
  const tool: runtime.RenderedTool = getTool(prompt.tools, 'bash');
  return {
    prompt,
    others: [render(agent, options), render(agent, { values: { CWD: '/', TICKET: 'x '.repeat(90) } })],
    tool,
    list: listTools(prompt.tools),
    system: anthropicSystem(prompt),
    tools: [anthropicTools([tool]), openaiChatTools([tool]), openaiResponsesTools([tool])],
  };
}

export async function useConversation() {
  const prompt = render(coder, { values });
  const turn = (id: string) => [
    { role: 'assistant', content: [{ type: 'tool_use', id, name: 'bash', input: { command: id } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, is_error: true, content: 'no '.repeat(200) }] },
  ];
  const messages = [{ role: 'user', content: 'Fix it.' }, ...[...'abcdefghijkl'].flatMap(turn)];
  type Message = (typeof messages)[number];
  const adviceOptions: conversation.AdviceOptions = { prompt, limit: 8000 };
  const advice: conversation.Advice = advise(messages, adviceOptions);
  const maskOptions: conversation.MaskOptions = { keepTurns: 2, keepTokens: 0, minFreedTokens: 0 };
  const compactOptions: conversation.CompactOptions<Message> = {
    prompt: 'Summarise.',
    summarise: async () => 'It failed.',
  };
  const reminderOptions: conversation.ReminderOptions = { prompt };
  const due = dueReminders(messages, reminderOptions);
  const state: conversation.ReminderState = due.state;
  return {
    advice,
    masked: await maskToolResults(messages, maskOptions),
    compacted: await compact(messages, compactOptions),
    due: [due.blocks, dueReminders(messages, { prompt, state }).blocks],
    reminder: getReminder(prompt, 'stall'),
  };
}
