unused fragments and vars:
  project: "vars: { SPARE: x }"
  files: { a.md: a, spare.md: s, README.md: r }
  output: "a\n"
  diagnostics: [var-unused manifest:4:9, fragment-unused spare.md:1:1]
what stands behind a false flag or in an abstract agent is in use:
  manifest: |
    vars: { A: a, B: b, C: c }
    flags: { x: false }
    agents:
      base: { abstract: true, fragments: d.md }
      a: { fragments: [a.md, { path: b.md, when: x, title: '{{C}}' }] }
  files: { a.md: a, b.md: "{file:c.md}", c.md: "{{A}}", d.md: "{{B}}" }
  output: "a\n"
rules switch a warning off or make it an error:
  project: "vars: { SPARE: x }\nrules: { fragment-unused: off, var-unused: error }"
  files: { a.md: a, spare.md: s }
  diagnostics: var-unused
  says: "error:"
a long paragraph twice in one agent, however it is wrapped:
  agent: "fragments: ['*.md']"
  files:
    a.md: "Short.\n\nAlways read the whole file before you change any part of it, and run the tests again\nafter each change that you make, however small."
    b.md: "Short.\n\nAlways read the whole file before you change any part of it,\nand run the tests again after each change that you make, however small."
  diagnostics: text-duplicate b.md:3:1
but not in alternatives:
  project: "flags: { x: { runtime: true } }"
  agent: "fragments: [{ path: a.md, when: x }, { path: b.md, unless: x }]"
  files:
    a.md: &long "Always read the whole file before you change any part of it, and run the tests again after each change that you make, however small.\n"
    b.md: *long
  output: *long
hidden characters, apart from flags:
  text: "a\u202Eb \U000E0041\U000E0042 \U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F\n"
  diagnostics: [hidden-character a.md:1:2, hidden-character a.md:1:5]
  says: ["warning: U+202E", "error: U+E0041"]
a file that only an unlisted tool's XML description includes is in use:
  text: a
  project: "tools: { t: t_prompt.xml }"
  files: { t_prompt.xml: "<tool_prompt><description>{file:b.md}</description></tool_prompt>", b.md: b }
  output: "a\n"
