# yaml-language-server: $schema=./schema.json

# A real project leaves `root` out, so that .claude/agents/ and the rest land where the runtimes look.
root: dist/runtimes

vars:
  PRODUCT: Forge

placeholders:
  USER_INSTRUCTIONS: { maxTokens: 800 }
  GIT_STATUS: { maxTokens: 300 }

flags:
  can_edit: false
  has_git: { default: true, runtime: true }
  has_lsp: { default: false, runtime: true }
  has_hooks: { default: false, runtime: true }
  has_mcp: { default: false, runtime: true }
  has_vision: { default: false, runtime: true }
  model: { default: claude, values: [claude, gpt-*, kimi-*], runtime: true }

tools:
  read_file: { description: tools/read_file.md, schema: tools/read_file.json }
  search: { description: tools/search.md, schema: tools/search.json }
  edit_file: { description: tools/edit_file.md, schema: tools/edit_file.json }
  write_file: { description: tools/write_file.md, schema: tools/write_file.json }
  bash: { description: tools/bash_prompt.xml, schema: tools/bash.json }
  delegate: { description: tools/delegate.md, schema: tools/delegate.json }

reminders:
  stall: { path: reminders/stall.md, trigger: { failedToolCalls: 3 } }
  long-conversation: { path: reminders/long-conversation.md, trigger: { tokensOver: 20000 } }
  safe-edit: { path: reminders/safe-edit.md, trigger: { beforeTool: [edit_file, write_file] } }
  plan-adherence: { path: reminders/plan-adherence.md, trigger: { everyTurns: 15 } }

agents:
  base:
    abstract: true
    fragments:
      - core/identity.md
      - core/safety.md
      - core/tone.md
      - task/investigating.md
      - { path: task/editing.md, when: can_edit }
      - tools/guide.md
      # What changes between requests comes last, so that all before it can be cached.
      - env/system.md
    sections: [identity, role, safety, tone, investigating, editing?, tools, system?]
    tools: [read_file, search]
    reminders: [stall]
    budget: { total: 8400, core: 500, task: 400, tools: 5000, agent: 1000, env: 1500 }
    targets: [module]

  coder:
    extends: base
    description: Leads a coding task from the first question to a tested change
    flags: { can_edit: true }
    fragments:
      - { path: agent/coder.md, after: identity }
    tools: [read_file, search, edit_file, write_file, bash, delegate]
    reminders: [stall, long-conversation, safe-edit, plan-adherence]
    targets:
      kimi-cli: {}
      kimi-code: { override: true }
      opencode: { mode: primary }
      copilot-agent: {}

  explore:
    extends: base
    description: Answers a question about the code base without changing it
    fragments:
      - { path: agent/explore.md, after: identity }
    targets:
      kimi-code: { override: true, tools: [Read, Grep, Glob] }
      claude-code: { tools: [Read, Grep, Glob], model: haiku }
      opencode: { mode: subagent, permission: { edit: deny } }
      gemini-agent: { tools: [read_file, grep_search, glob] }
      codex-agent: { sandbox_mode: read-only }

  plan:
    extends: base
    description: Turns a goal into steps that can be carried out and checked
    fragments:
      - { path: agent/plan.md, after: identity }
    targets:
      claude-code: { tools: [Read, Grep, Glob] }
      skill: {}
      claude-command: { path: .claude/commands/make-plan.md }

  execute:
    extends: base
    description: Carries out one step of an agreed plan
    flags: { can_edit: true }
    fragments:
      - { path: agent/execute.md, after: identity }
    tools: [read_file, search, edit_file, write_file, bash]
    reminders: [stall, safe-edit, plan-adherence]
    targets:
      claude-code: { tools: [Read, Grep, Glob, Edit, Write, Bash] }
      cursor: { globs: [src/**] }
      claude-rule: { paths: [src/**] }
      copilot-instructions: { applyTo: [src/**] }

  compact:
    extends: base
    description: Summarises a long conversation so that the work can go on
    fragments:
      - { path: agent/compact.md, after: identity }
    omit: [core/safety.md, task/*.md, tools/guide.md, env/system.md]
    sections: [identity, role, tone]
    tools: null
    reminders: null

  # Runtimes add AGENTS.md to whichever agent is running, so it holds only the rules for this code base.
  project:
    fragments: [project/conventions.md]
    budget: 800
    targets: [agents-md]
