fragments append, maps merge, other values replace, and abstract is not inherited:
  manifest: |
    vars: { A: top, B: top, C: top }
    agents:
      base: { abstract: true, fragments: a.md, vars: { B: base, C: base }, separator: '|' }
      middle: { extends: base, fragments: b.md }
      leaf: { extends: middle, fragments: c.md, vars: { C: leaf }, separator: '/' }
  files: { a.md: "{{A}} {{B}} {{C}}", b.md: b, c.md: c }
  outputs: { middle: "top base base|b\n", leaf: "top base leaf/b/c\n" }
null removes an inherited key:
  manifest: |
    vars: { A: top, CWD: here }
    agents:
      base: { abstract: true, fragments: b.md, vars: { A: base }, budget: 1, targets: skill, sections: [none] }
      a: { extends: base, fragments: null, abstract: true }
      b: { extends: a, fragments: a.md, vars: { A: null, CWD: null }, budget: { total: null }, targets: { skill: null }, sections: null }
  files: { a.md: "{{A}} {{CWD}}", b.md: b }
  outputs: { b: "top {{CWD}}\n" }
shorthands expand before they merge:
  manifest: |
    agents:
      base: { abstract: true, fragments: core_a.md, budget: 1 }
      a: { extends: base, budget: { core: 100 } }
  files: { core_a.md: one two three }
  diagnostics: budget-exceeded manifest:2:57
an unknown parent:
  {
    agent: "extends: bsae",
    project: "  base: { abstract: true }",
    text: a,
    diagnostics: manifest-invalid manifest:4:14,
    says: "did you mean `base`?",
  }
a cycle is reported once:
  manifest: "agents: { a: { extends: b }, b: { extends: c }, c: { extends: b } }"
  text: a
  diagnostics: extends-cycle manifest:1:44
  says: b -> c -> b
omit takes paths, globs and sections:
  agent: "fragments: ['**/*.md']\nomit: [a.md, x/*.md, tone]"
  files: { a.md: "{{CDW}}", b.md: b, x/c.md: c, 10-tone.md: t }
  output: "b\n"
a misspelt omit is an error: { agent: "omit: aa.md", text: a, diagnostics: fragment-missing manifest:4:11 }
before, after and replace name a path or a section:
  agent: |
    separator: ' '
    fragments:
      - 1-one.md
      - two/*.md
      - three.md
      - { path: a.md, before: two/*.md }
      - { path: b.md, after: One }
      - { path: c.md, after: One }
      - { path: d.md, replace: three.md }
  files: { 1-one.md: "1", two/x.md: 2x, two/y.md: 2y, three.md: "3", a.md: a, b.md: b, c.md: c, d.md: d }
  output: "1 b c a 2x 2y d\n"
listing a file again with a place moves it:
  agent: "separator: ' '\nfragments: [a.md, b.md, c.md, { path: c.md, before: a }, { path: a.md, title: A }]"
  files: { a.md: a, b.md: b, c.md: c }
  output: "c ## A\n\na b\n"
an anchor must come earlier:
  agent: "fragments: [{ path: a.md, after: b.md }, b.md]"
  files: { a.md: a, b.md: b }
  diagnostics: manifest-invalid manifest:3:38
a conditional replace keeps the original when false:
  manifest: |
    flags: { terse: no }
    agents:
      a: { fragments: [a.md, { path: b.md, replace: a.md, when: terse }] }
      b: { extends: a, flags: { terse: ON } }
  files: { a.md: a, b.md: b }
  outputs: { a: "a\n", b: "b\n" }
when needs all, and unless none:
  project: "flags: { t: true, f: false, model: anthropic/claude-4 }"
  agent: |
    separator: ' '
    fragments:
      - { path: a.md, when: [t, f] }
      - { path: b.md, unless: [t, f] }
      - { path: c.md, when: t, unless: f }
      - { path: d.md, when: { model: [gpt-5, '*claude*'], f: false } }
      - { path: e.md, when: t }
      - { path: f.md, when: { model: gpt* } }
  files: { a.md: a, b.md: b, c.md: c, d.md: d, e.md: "---\nwhen: f\n---\ne", f.md: f }
  output: "c d\n"
a run-time flag takes its default, which an agent can set:
  manifest: |
    flags: { model: { default: claude, values: [claude, gpt-5], runtime: true } }
    agents:
      a: { fragments: [a.md, { path: b.md, when: { model: gpt* } }] }
      b: { extends: a, flags: { model: gpt-5 } }
  files: { a.md: a, b.md: b }
  outputs: { a: "a\n", b: "a\n\nb\n" }
tool tests whether the agent has the tool:
  manifest: |
    flags: { x: false }
    tools: { bash: t.md }
    agents:
      a: { fragments: [a.md, { path: b.md, when: { tool: bash } }], tools: { name: bash, when: x } }
      b: { extends: a, flags: { x: true } }
  files: { a.md: a, b.md: b, t.md: t }
  outputs: { a: "a\n", b: "a\n\nb\n" }
system_prompt.md is no target's:
  agent: "targets: cursor\nfragments: [{ path: a.md, when: { target: cursor } }, { path: b.md, unless: { target: cursor } }]"
  files: { a.md: a, b.md: b }
  output: "b\n"
undeclared flags are errors:
  project: "flags: { has_git: true }"
  agent: "flags: { hasgit: false }\nfragments: [{ path: a.md, when: has_gti, unless: { target: cursr, tool: x } }]"
  text: "---\nunless: other\n---\na"
  diagnostics:
    [flag-unknown manifest:3:14, flag-unknown manifest:4:37, flag-unknown, flag-unknown, flag-unknown a.md:2:9]
  says: ["did you mean `has_git`?", "did you mean `cursor`?"]
flags' values are checked:
  project: "flags: { m: { values: [a, b] }, r: { default: x, runtime: true }, t: true }"
  agent: "flags: { m: c, t: maybe }\nfragments: [{ path: a.md, when: [m, { m: z }] }]"
  text: a
  diagnostics:
    [
      manifest-invalid manifest:3:17,
      manifest-invalid manifest:3:23,
      manifest-invalid manifest:4:38,
      flag-value-unknown,
      manifest-invalid manifest:5:33,
    ]
the last replacement of an entry wins:
  manifest: |
    agents:
      a: { fragments: [a.md, z.md, { path: b.md, replace: a.md }] }
      b: { extends: a, fragments: [{ path: c.md, replace: a.md }, { path: d.md, after: a.md }], separator: ' ' }
  files: { a.md: a, b.md: b, c.md: c, d.md: d, z.md: z }
  outputs: { a: "b\n\nz\n", b: "c d z\n" }
an agent's own entry that omit swallows is reported:
  manifest: |
    agents:
      base: { abstract: true, fragments: [a.md, core/tone.md] }
      a: { extends: base, omit: tone, fragments: team/tone.md }
  files: { a.md: a, core/tone.md: core, team/tone.md: team }
  diagnostics: fragment-omitted manifest:3:46
