version: 2
lock: paths
vars: { PRODUCT: Acme }
flags:
  has_git: { default: true, runtime: true }
placeholders:
  TICKET: { default: none, maxTokens: 20 }
  SKILLS: { list: [name, path?], maxTokens: 200 }
  NOTES: { list: true }
templates: { task: task.md }
reminders:
  stall: { path: stall.md, trigger: { failedToolCalls: 3 } }
agents:
  app:
    fragments: [{ path: rules.md, cacheBreak: true }, logic.md]
    templates: [task]
    reminders: [stall]
    targets: [module]
  repo:
    description: Helps with {{PRODUCT}}
    fragments: [rules.md]
    targets: { agents-md: { managed: true }, claude-code: {} }
