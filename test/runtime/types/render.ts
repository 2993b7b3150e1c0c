import { type Agent, type CompiledPrompt, type RenderOptions, render } from 'promptc/runtime';
import agent from './prompt.js';
import json from './prompt.json' with { type: 'json' };

render(agent, { values: { CWD: '/app' } });
render(agent, { values: { KIMI_WORK_DIR: '/app', TICKET: '7' }, flags: { has_git: false, model: 'gpt-5' } });

// @ts-expect-error no options
render(agent);
// @ts-expect-error no values
render(agent, { flags: { has_git: true } });
// @ts-expect-error a missing placeholder
render(agent, { values: { TICKET: '7' } });
// @ts-expect-error a misspelt placeholder
render(agent, { values: { CWD: '/app', TIKCET: '7' } });
// @ts-expect-error a misspelt flag
render(agent, { values: { CWD: '/app' }, flags: { has_gti: true } });
// @ts-expect-error a flag value outside the list
render(agent, { values: { CWD: '/app' }, flags: { model: 'gpt-4' } });

// biome-ignore lint/complexity/noBannedTypes: this is what an agent with no placeholders or flags is given
declare const bare: Agent<{}, {}>;
render(bare);
// @ts-expect-error this agent has no placeholders
render(bare, { values: { CWD: '/app' } });
// @ts-expect-error this agent has no flags
render(bare, { flags: { has_git: true } });

declare const optional: Agent<{ TICKET?: string }, { model?: 'claude' }>;
render(optional);
// @ts-expect-error a misspelt placeholder
render(optional, { values: { TIKCET: '7' } });

declare const environment: { values: { CWD: string; OS: string }; flags: { has_git: boolean; has_hooks: boolean } };
render(agent, environment);
render(bare, environment);
render(optional, environment);
render(json, environment);

declare const stored: CompiledPrompt;
declare const anyAgent: Agent;
declare const options: RenderOptions;
render(stored, options);
render(anyAgent, { values: process.env });
render(json);
render(json, { values: { ANY: 'name' }, flags: { any: true } });
render(JSON.parse('{}'));
render(JSON.parse('{}'), { values: { ANY: 'name' }, flags: { any: true } });
// @ts-expect-error not a prompt
render('prompt.json');

export const mixed: CompiledPrompt[] = [agent, bare];
