a budget may be used to the last token: { agent: "budget: 4", text: "one two three\n", output: same }
an overrun names the largest fragments:
  agent: "fragments: ['*.md']\nbudget: 5"
  files: { a.md: one, b.md: one two three }
  diagnostics: budget-exceeded manifest:4:13
  says: ["exceeded: 6 tokens", "the largest: sources/b.md (4), sources/a.md (2)"]
a category is the frontmatter's, else the top folder, else the name's start:
  agent: "fragments: ['**/*.md']\nbudget: { core: 5, task: 2 }"
  files: { core/x/a.md: a, core_b.md: b, task/c.md: "---\ncategory: core\n---\nc", task/d.md: d }
  diagnostics: budget-exceeded
  says: "the core budget of 5 is exceeded: 6 tokens"
a category that nothing has is an error:
  agent: "fragments: core/a.md\nbudget: { cor: 5, tools: 5 }"
  files: { core/a.md: a }
  diagnostics: [manifest-invalid manifest:4:15, manifest-invalid manifest:4:23]
  says: did you mean `core`?
maxTokens is reserved, under any of a placeholder's names:
  project: "placeholders: { USER_INSTRUCTIONS: { maxTokens: 800 } }"
  agent: "budget: 800"
  text: "${KIMI_AGENTS_MD}"
  diagnostics: budget-exceeded
  says: 800 are reserved
the worst combination of flags is named:
  project: "flags: { x: { runtime: true }, y: { default: true, runtime: true } }"
  agent: "budget: 5\nfragments: [{ path: a.md, when: x }, { path: b.md, unless: y }, { path: c.md, when: y }]"
  files: { a.md: one two, b.md: one two, c.md: one }
  diagnostics: budget-exceeded
  says: 6 tokens when x=true, y=false
alternatives are not added up:
  project: "flags: { x: { runtime: true } }"
  agent: "budget: 3\nfragments: [{ path: a.md, when: x }, { path: b.md, unless: x }]"
  files: { a.md: one two, b.md: one two }
  output: "one two\n"
a budget holds for each target:
  project: "placeholders: { T: { default: one two three four five six } }"
  agent: "budget: 5\ntargets: cursor"
  text: "{{T}}"
  diagnostics: budget-exceeded
  says: 7 tokens when target=cursor
tools count under tools and in the total, and stay out of the prompt:
  project: "tools: { bash: { description: t.md, schema: t.json } }"
  agent: "tools: bash\nbudget: { total: 9, tools: 8 }"
  files: { a.md: a, t.md: one two three, t.json: "{\n\t\"type\": \"object\"\n}" }
  diagnostics: budget-exceeded
  says: "the total budget of 9 is exceeded: 10 tokens"
