unknown keys name the nearest, and the rest is still checked:
  manifest: |
    var: { P: x }
    agents:
      a:
        fragmnts: [{ pth: a.md }]
        colour: red
  text: "{{P}} {{CDW}}"
  diagnostics:
    [
      manifest-invalid manifest:1:1,
      manifest-invalid manifest:4:5,
      manifest-invalid manifest:4:18,
      manifest-invalid manifest:5:5,
      placeholder-unknown a.md:1:7,
    ]
  says: ["did you mean `vars`?", "did you mean `fragments`?", "did you mean `path`?"]
wrong values are located:
  agent: "trim: maybe\nbudget: -1\nspelling: '[[NAME]]'\ntargets: [claude]"
  project: "tokenizer: o200k\nversion: 3\nrules: { placeholder-unknown: off }"
  text: a
  diagnostics:
    - manifest-invalid manifest:4:11
    - manifest-invalid manifest:5:13
    - manifest-invalid manifest:6:15
    - manifest-invalid manifest:7:15
    - manifest-invalid manifest:8:12
    - manifest-invalid manifest:9:10
    - manifest-invalid manifest:10:10
an empty manifest: { manifest: "", diagnostics: manifest-invalid manifest:1:1, says: the smallest manifest }
no agents: { manifest: "agents: {}", text: a, diagnostics: [manifest-invalid manifest:1:1, fragment-unused] }
no agents key: { manifest: "version: 1", diagnostics: manifest-invalid, says: "there are no agents" }
an agent without fragments:
  { manifest: "agents:\n  a:\n", files: { README.md: r }, diagnostics: manifest-invalid manifest:2:3 }
an unquoted glob:
  { agent: "fragments: [*.md]", diagnostics: manifest-invalid manifest:3:17, says: 'needs quotes: "*.md"' }
a negated flag:
  { agent: "fragments: [{ path: a.md, when: !x }]", diagnostics: manifest-invalid manifest:3:37, says: "unless: x" }
a no-break space:
  { manifest: "version:\u00a01\nagents: {}", diagnostics: manifest-invalid manifest:1:1, says: no-break space }
a manifest pasted with its fence:
  { manifest: "```yaml\nagents: {}", diagnostics: manifest-invalid manifest:1:1, says: a Markdown fence is not YAML }
tabs:
  {
    manifest: "agents:\n\ta:\n\t\tfragments: a.md\n",
    diagnostics: manifest-invalid manifest:2:1,
    says: indent with spaces,
  }
a colon in a value:
  {
    agent: "description: use when: it rains",
    diagnostics: manifest-invalid manifest:4:18,
    says: put the value in quotes,
  }
a repeated key: { agent: "trim: true\ntrim: false", diagnostics: manifest-invalid manifest:5:5, says: appears twice }
an alias inside its anchor: { manifest: "agents: &x { a: *x }", diagnostics: manifest-invalid manifest:1:17 }
a leading marker, anchors and merge keys:
  manifest: |
    ---
    agents:
      a: &shared { fragments: a.md, vars: { P: one } }
      b: { vars: { P: two }, <<: *shared }
  text: "{{P}}"
  outputs: { a: "one\n", b: "two\n" }
names that could leave the output folder:
  manifest: "agents: { ../x: { fragments: a.md }, .a: { fragments: a.md } }"
  text: a
  diagnostics: [manifest-invalid manifest:1:11, manifest-invalid manifest:1:38]
__proto__ is no name:
  { manifest: "agents: { __proto__: { fragments: a.md } }", diagnostics: manifest-invalid manifest:1:11 }
constructor and numbers are names:
  manifest: "agents: { constructor: { fragments: a.md }, 007: { fragments: a.md } }"
  text: a
  outputs: { constructor: "a\n", "007": "a\n" }
and are validated like any other:
  { manifest: "agents: { prototype: { fragments: a.md, x: 1 } }", text: a, diagnostics: manifest-invalid manifest:1:41 }
names that differ only in case share a folder:
  manifest: "agents: { a: { fragments: a.md }, A: { fragments: a.md } }"
  text: a
  diagnostics: output-conflict manifest:1:35
unknown tools, reminders and aliases:
  agent: "tools: [bsh]\nreminders: nag"
  project: "tools: { bash: a.md }\nplaceholders: { dir: { as: CDW } }"
  text: a
  diagnostics: [manifest-invalid manifest:4:13, manifest-invalid manifest:5:16, manifest-invalid manifest:7:28]
  says: ["did you mean `bash`?", "did you mean `CWD`?"]
a quoted number: { agent: 'budget: "100"', text: a, diagnostics: manifest-invalid, says: remove the quotes }
an entry with settings and no path key:
  { agent: "fragments:\n  - a.md\n    when: f", diagnostics: manifest-invalid, says: "- path: a.md" }
a separator outside double quotes:
  { agent: 'separator: \n\n', text: a, diagnostics: manifest-invalid manifest:4:16, says: 'write "\n\n"' }
a rule for an error:
  { project: "rules: { section-order: off }", text: a, diagnostics: manifest-invalid, says: cannot be turned off }
