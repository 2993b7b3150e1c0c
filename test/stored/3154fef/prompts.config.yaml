sources: [shared, sources]
outDir: null
tokenizer: cl100k_base
literal: [HOME]
rules: { fragment-unused: error, text-duplicate: off }
vars: { PRODUCT: Acme, VERSION: 1.10 }
placeholders:
  TICKET: { description: The ticket in hand, default: none, maxTokens: 20 }
  FOLDER: { as: CWD }
  NEVER_USED: {}
flags:
  strict: true
  never_used: false
  role: { values: [admin, guest], runtime: true }
tools:
  grep: { description: tools/grep.md, schema: tools/grep.json }
agents:
  base:
    abstract: true
    description: 'Helps with {{PRODUCT}}'
    fragments: [core/*.md, { path: absent.md, optional: true }]
  app:
    extends: base
    fragments:
      - { path: parts/ticket.md, title: Ticket, headingOffset: 1, before: rules }
      - { path: parts/admin.md, when: { role: admin } }
    tools: [{ name: grep, when: { role: guest } }]
    sections: [identity, ticket, rules, admin?]
    strictSections: true
    spelling: <<NAME>>
    budget: 500
    targets: [module]
  kimi:
    extends: base
    fragments: [{ path: parts/jinja.md, replace: rules }]
    trim: false
    separator: "\n"
    targets: { kimi-cli: { system_prompt_args: { TEAM: core } } }
  repo:
    extends: base
    vars: { PRODUCT: Zenith }
    flags: { strict: false }
    omit: [identity]
    targets:
      agents-md: { managed: true, path: [AGENTS.md, docs/CLAUDE.md] }
      claude-code: { model: haiku, extra: { modle: opus } }
      opencode: { permission: { bash: { 'rm *': deny, '*': allow } } }
      cursor: { globs: ['src/*.{ts,js}'] }
      skill: { metadata: { owner: core }, allowed-tools: [Read, Grep] }
