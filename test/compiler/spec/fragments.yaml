Markdown is not rewritten:
  text: "> [!TIP]\n> x\n\nfoo***bar*** a_b_c __init__.py <agent_role>  \n* a\n+ b\n\nT\n===\n\n```\n\n\n\nx\n```\n<|endoftext|>\n"
  output: same
trim drops blank lines, skips empty fragments and ends with a newline:
  agent: "fragments: ['*.md']"
  files: { a.md: "\n \n  one  \n\t\n", b.md: "\n\n", c.md: two }
  output: "  one  \n\ntwo\n"
without trim the bodies are joined exactly:
  agent: "fragments: ['*.md']\ntrim: no\nseparator: '|'"
  files: { a.md: "\none\n\n", b.md: "", c.md: two }
  output: "\none\n\n||two"
globs expand in natural order, by code point:
  agent: "fragments: ['**/*.md']\nseparator: ' '"
  files: { b.md: b, B.md: B, a.md: a, 10.md: "10", 2.md: "2", é.md: é, a/z.md: a/z, a-b.md: a-b }
  output: "2 10 B a/z a-b a b é\n"
a glob skips what the list names outright, and a file enters once:
  agent: "fragments: ['*.md', ./a.md, b.md, '*.md', b.md]\nseparator: ' '"
  files: { a.md: a, b.md: b, c.md: c }
  output: "c a b\n"
a glob takes only fragments, and no hidden ones:
  agent: "fragments: ['*']\nseparator: ' '"
  files: { a.md: a, b.mdc: b, c.txt: c, d.xml: d, e.json: e, .f.md: f }
  output: "a b c d\n"
paths may hold backslashes, spaces, accents and brackets:
  agent: "fragments: ['my rules\\é (1).md', '[x].md', 'p (2)/*.md']\nseparator: ' '"
  files: { "my rules/e\u0301 (1).md": a, "[x].md": b, p (2)/c.md: c }
  output: "a b c\n"
a missing file is an error with the nearest name:
  agent: "fragments: [a.md, identiy.md, A.md, none/*.md, rules]"
  files: { a.md: a, identity.md: i, rules/r.md: r }
  diagnostics: [fragment-missing manifest:3:23, fragment-missing, fragment-missing, fragment-missing]
  says: ["did you mean `identity.md`?", "did you mean `a.md`?", "write `rules/*.md`"]
unless it is optional:
  agent: "fragments: [a.md, { path: x.md, optional: true }, { path: x/*.md, optional: true }]"
  text: "a\n"
  output: same
frontmatter in untidy forms is removed:
  agent: "fragments: ['*.md']\nseparator: ' '"
  files:
    a.md: "\uFEFF---\r\nsection: x\r\n---\r\na\r\n"
    b.md: "--- \nname: x\n---\t\nb"
    c.md: "---\n---\nc"
    d.md: "---\ndescription: Use when: it rains\nglobs: **/*.ts\nother:\n  - **/*.js\n---\nd"
    e.md: "\n---\nsection: x\n---\ne"
    f.md: "---\rname: x\r---\rf\r"
    g.md: "---\nname: x\n---"
    h.md: "---\ndescription: \"Quoted\" and more\n  on two: lines\n---\nh"
  output: "a b c d e f h\n"
prose between rules is prose:
  agent: "fragments: ['*.md']\nseparator: \"\\n\""
  files:
    a.md: "---\nBe brief.\n---\na"
    b.md: "---\n# Title\n---\nb"
    c.md: "---\nRemember: be kind\n---\nc"
    d.md: "---\n- one\n---"
    e.md: "---\nno closer"
  output: "---\nBe brief.\n---\na\n---\n# Title\n---\nb\n---\nRemember: be kind\n---\nc\n---\n- one\n---\n---\nno closer\n"
frontmatter keys are read in any case:
  project: "flags: { x: false }"
  agent: "fragments: ['*.md']"
  files: { a.md: a, b.md: "---\nWhen: x\n---\nb" }
  output: "a\n"
faulty frontmatter is located:
  agent: "fragments: ['*.md']"
  files:
    a.md: "---\nsection: [a, b]\n---\na"
    b.md: "---\nwhen: !x\n---\nb"
    c.md: "---\nsection: c\nc"
    d.md: "---\nsection: d\npromptc: { logic: proze }\n---\nd"
    e.md: "---\nwhen:has_git\n---\ne"
  diagnostics:
    [
      frontmatter-invalid a.md:2:10,
      frontmatter-invalid b.md:2:7,
      frontmatter-invalid c.md:1:1,
      frontmatter-invalid d.md:3:19,
      frontmatter-invalid e.md:2:1,
    ]
  says: ["unless: x", "did you mean `prose`?"]
a misspelt frontmatter key is an error:
  text: "---\nunles: x\n---\na\n"
  diagnostics: frontmatter-misspelt a.md:2:1
a title goes above the entry, once:
  project: "vars: { P: Acme }"
  agent: "fragments: [{ path: '*.md', title: '{{P}} rules_1' }]"
  files: { a.md: "", b.md: b, c.md: c }
  output: "## Acme rules_1\n\nb\n\nc\n"
a mistake in a title is reported in the manifest:
  agent: "fragments: [{ path: a.md, title: '{{CDW}}' }]"
  text: a
  diagnostics: placeholder-unknown manifest:3:38
headingOffset deepens real headings only:
  project: "vars: { V: '# value' }"
  agent: "fragments: [{ path: a.md, headingOffset: 2 }]"
  files:
    a.md: "# A #\n##### B\n\n```\n# code\n```\n\nTwo\nlines\n===\n\n{{V}}\n\n{file:b.md}\n#tag\n"
    b.md: "## C"
  output: "### A #\n###### B\n\n```\n# code\n```\n\n### Two lines\n\n# value\n\n#### C\n#tag\n"
includes are trimmed, nested and relative to their file:
  project: "vars: { P: Acme }"
  files:
    a.md: "[{file:parts/b.md}] `{file:none.md}` {file: name, line: 3}\n"
    parts/b.md: "---\nname: b\n---\n\nb {file:../c.md}\n\n"
    c.md: "{{P}}\n"
  output: "[b Acme] `{file:none.md}` {file: name, line: 3}\n"
a missing include is located:
  files: { a.md: "x {file:prat.md}", part.md: p }
  diagnostics: [fragment-missing a.md:1:3, fragment-unused]
  says: did you mean `part.md`?
an include cycle shows the chain:
  files: { a.md: "{file:b.md}", b.md: "{file:c.md}", c.md: "\n{file:a.md}" }
  diagnostics: include-cycle c.md:2:1
  says: a.md -> b.md -> c.md -> a.md
an included file follows build-time conditions:
  project: "flags: { x: false }"
  files: { a.md: "a{file:b.md}", b.md: "---\nwhen: x\n---\nb" }
  output: "a\n"
and so do run-time ones, at their defaults:
  project: "flags: { x: { runtime: true } }"
  files: { a.md: "a{file:b.md}", b.md: "---\nwhen: x\n---\nb" }
  output: "a\n"
notes are removed, and other comments stay:
  text: "a\n\n<!-- promptc: own line {{CDW}} -->\n<!-- promptc: two\n\n```\n-->\n\nb<!--promptc: inline-->c <!-- kept -->\n`<!-- promptc: code -->`\n"
  output: "a\n\nbc <!-- kept -->\n`<!-- promptc: code -->`\n"
an unclosed note is an error:
  text: "a\n<!-- promptc: secret\n"
  diagnostics: note-unclosed a.md:2:1
an open fence at the very end is a warning:
  text: "a\n```sh\nls\n"
  output: same
  diagnostics: fence-unclosed a.md:2:1
  says: "warning:"
an open fence before more text is an error:
  agent: "fragments: ['*.md']"
  project: "rules: { fence-unclosed: off }"
  files: { a.md: "````\n```\n", b.md: b }
  diagnostics: fence-unclosed a.md:1:1
  says: "error:"
so is one in an include:
  files: { a.md: "{file:b.md}\n\nmore", b.md: "~~~" }
  diagnostics: fence-unclosed b.md:1:1
  says: "error:"
a later layer replaces the same path, for includes too:
  manifest: "{ sources: [shared, sources], agents: { a: { fragments: '*.md', separator: ' ' } } }"
  files:
    {
      ../shared/1.md: "one {file:x/i.md}",
      ../shared/2.md: old,
      ../shared/x/i.md: old,
      ../shared/y/spare.md: s,
      2.md: two,
      3.md: three,
      x/i.md: new,
    }
  output: "one new two three\n"
a missing layer is one error:
  project: "sources: [sorces]"
  text: a
  diagnostics: fragment-missing manifest:4:11
  says: did you mean `sources`?
a block that starts with a sentence is prose, whatever keys follow:
  { text: "---\nReply in this form:\ntitle: a summary\n---\nBe brief.\n", output: same }
keys under a heading are refused:
  text: "---\n\n## Commits\n\nfeat: a feature\nname: yours\n\n---\n\nBe brief.\n"
  diagnostics: frontmatter-ambiguous a.md:1:1
so is a condition amid sentences:
  { text: "---\nFor admins.\nwhen: admin\n---\nbody\n", diagnostics: frontmatter-ambiguous }
an empty block above settles that it is prose:
  { text: "---\n---\n---\n\nnote: x\n---\n", output: "---\n\nnote: x\n---\n" }
a condition is read whatever stands before it:
  project: "flags: { admin: false }"
  agent: "fragments: '*.md'"
  files:
    a.md: "---\n## Agent\nname: a\n---\na"
    b.md: "---\nlast updated: 2024\nwhen: admin\n---\nb"
    c.md: "---\n# note\n\nWhen: admin\n---\nc"
    d.md: "---\n\nSection: x\nWhen: admin\n---\nd"
    e.md: "---\n# note\nauthor: me\n---\ne"
  output: "a\n\ne\n"
a block with a fenced example is prose: { text: "---\n# Example\n```\nname: x\n```\n---\nBe brief.\n", output: same }
frontmatter may start with a comment: { text: "---\n# for the index\nname: x\n---\nbody", output: "body\n" }
an include that is indented as code is refused:
  text: "<rules>\n\n    <!-- promptc: private -->\n</rules>\n\n    {file:b.md}\n"
  diagnostics: indented-code a.md:6:5
an include in the middle of a line can leave a fence open:
  agent: "fragments: [a.md, b.md]"
  files: { a.md: "Example: {file:f.md}", b.md: b, f.md: "```sh\nls\n```" }
  diagnostics: fence-unclosed a.md:1:10
  says: on a line of its own
a glob that leaves files out points to omit:
  { agent: 'fragments: [a.md, "!b*.md"]', text: a, diagnostics: fragment-missing, says: under `omit` }
a glob for another extension names those that it takes:
  { agent: 'fragments: ["*.markdown"]', files: { e.markdown: e }, diagnostics: fragment-missing, says: only .md }
a YAML 1.1 tag in frontmatter is no crash:
  { text: "---\nsection: !!omap\n- \n---\nbody", diagnostics: frontmatter-invalid }
frontmatter that ends with three dots keeps the heading after it:
  text: "---\ntitle: T\n...\n# Heading\n---\ntext\n"
  output: "# Heading\n---\ntext\n"
a backtick in an autolink, a link's address or a tag opens no code span:
  agent: "fragments: ['*.md']"
  files:
    a.md: "<https://a.example/`b> <!-- promptc: private -->{{CDW}} `c`\n"
    b.md: "[a](b`c) {{CDW}} `d`\n"
    c.md: "<a title=\"`\"> {{CDW}} `d`\n"
  diagnostics: ["placeholder-unknown a.md:1:49", "placeholder-unknown b.md:1:10", "placeholder-unknown c.md:1:15"]
a note after an autolink that holds a backtick is removed:
  text: "<https://a.example/`b> <!-- promptc: private -->`c`\n"
  output: "<https://a.example/`b> `c`\n"
conflict markers are an error in includes, with a base, and across a fence:
  agent: "fragments: [a.md, c.md, d.md]"
  files:
    a.md: "{file:b.md}"
    b.md: "x\n<<<<<<< HEAD\na\n||||||| base\nb\n=======\nc\n>>>>>>> main\n"
    c.md: "```\na\n<<<<<<< HEAD\n```\n=======\nb\n>>>>>>> main\n"
    d.md: "<<<<<<< HEAD\r\n=======\r\nb\r\n>>>>>>> main"
  diagnostics: ["conflict-markers b.md:2:1", "conflict-markers c.md:3:1", "conflict-markers d.md:1:1"]
