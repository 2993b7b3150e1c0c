a name matches a fragment, a heading or a tag:
  agent: "fragments: ['*.md']\nsections: [agent role, custom, TOOL_USE, why, examples?, rules, below]\nseparator: ''\ntrim: false"
  files:
    01-agent_role.md: "x\n"
    2.md: "---\nsection: Custom\n---\nx\n"
    3.md: "## **Tool-use**:\nWhy?\n---\n<rules id=\"1\">\n# Below\n"
  output: "x\nx\n## **Tool-use**:\nWhy?\n---\n<rules id=\"1\">\n# Below\n"
a missing section:
  agent: "sections: [safty, rules]"
  text: "# Safety\n```\n# Rules\n<rules>\n```\n"
  diagnostics: [section-missing manifest:4:16, section-missing manifest:4:23]
  says: did you mean `safety`?
one misplaced fragment is one error:
  agent: "fragments: [d.md, a.md, b.md, c.md]\nsections: [a, b, c, d]"
  files: { a.md: a, b.md: b, c.md: c, d.md: d }
  diagnostics: section-order manifest:3:17
  says: "`d` must come after `c`"
headings out of order are located in the fragment:
  agent: "sections: [one, two, three]"
  text: "# Three\n# One\n# Two\n"
  diagnostics: section-order a.md:1:3
only the shallowest level counts:
  agent: "sections: [one, two]"
  text: "# One\n## Two\n## One\n# Two\n"
  output: same
a fragment outranks a heading:
  agent: "fragments: [one.md, two.md]\nsections: [one, two]"
  files: { one.md: "# Two", two.md: "# One" }
  output: "# Two\n\n# One\n"
neighbours may share a section:
  agent: "fragments: ['*.md']\nsections: [rules]"
  files: { 1-rules.md: a, 2-rules.md: b }
  output: "a\n\nb\n"
others may not:
  agent: "fragments: ['*.md']\nsections: [rules, x]"
  files: { 1-rules.md: a, 2-b.md: "# X\n# X", 3-rules.md: b }
  diagnostics: [section-duplicate manifest:3:17, section-duplicate 2-b.md:2:3]
strictSections refuses a fragment with no listed section:
  agent: "fragments: [a.md, b.md, c.md]\nsections: [a, rules]\nstrictSections: true"
  files: { a.md: a, b.md: "# Rules", c.md: c }
  diagnostics: section-unexpected manifest:3:29
a section missing for one value of a flag names it:
  project: "flags: { model: { values: [claude, gpt, kimi], runtime: true }, other: { runtime: true } }"
  agent: |
    sections: [tone]
    fragments:
      - { path: 1-tone.md, when: { model: claude } }
      - { path: 2-tone.md, when: { model: gpt } }
      - { path: a.md, when: other }
  files: { 1-tone.md: "1", 2-tone.md: "2", a.md: a }
  diagnostics: section-missing
  says: "is missing when model=kimi\n"
a wrong order that needs two flags names both:
  project: "flags: { x: { runtime: true }, y: { runtime: true } }"
  agent: "sections: [a?, b?]\nfragments: [{ path: b.md, when: x }, { path: a.md, when: y }]"
  files: { a.md: a, b.md: b }
  diagnostics: section-order
  says: when x=true, y=true
fragments that never meet are in no order:
  project: "flags: { x: { runtime: true } }"
  agent: "sections: [a?, b?]\nfragments: [{ path: b.md, when: x }, { path: a.md, unless: x }]"
  files: { a.md: a, b.md: b }
  output: "a\n"
a section missing in one target names it:
  agent: "targets: cursor\nsections: [a]\nfragments: [{ path: a.md, unless: { target: cursor } }]"
  text: a
  diagnostics: [prompt-empty, section-missing]
  says: when target=cursor
