# These agents are too small to use all their names or reach all their branches. Those rules have tests of their own.
a tag alone on its line takes the line, and any other only itself:
  text: "one\n  {% if b %}  \nno\n{% elif a %}\ntwo {% if a %}yes{% else %}no{% endif %}\n{% else %}\nno\n{% endif %}\nthree\n"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "one\ntwo yes\nthree\n"
a minus strips white space, and a plus keeps it:
  text: "one\n\n{%- if a -%}\n\n two\n{% endif +%}\nthree\n"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "onetwo\n\nthree\n"
tests combine as in Jinja:
  text: "{% if not b and (a or b) %}1{% endif %}{% if b or a and b %}2{% endif %}{% if model == \"gpt-5\" %}3{% endif %}{% if model != 'gpt-5' %}4{% endif %}{% if model in [\"x\", \"gpt-5\"] %}5{% endif %}{% if model not in [\"gpt-*\"] %}6{% endif %}{% if target == \"cursor\" %}7{% endif %}\n"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "1356\n"
a var is tested for being given and for being empty:
  text: "{% if E %}1{% endif %}{% if E is defined %}2{% endif %}{% if X is not defined %}3{% else %}{{X}}{% endif %}\n"
  project: "vars: { E: \"\", X: x }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "23\n"
  agent: "vars: { X: null }"
in system_prompt.md a placeholder counts as given, and compares as its default:
  text: "{% if CWD %}1{% endif %}{% if OS == \"Windows\" %}2{% endif %}{% if MODE == \"fast\" %}3{% endif %}\n"
  agent: "targets: [module]"
  project: "placeholders: { MODE: { default: fast } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "13\n"
a list var is expanded when building:
  text: "{% for l in LANGS %}{{l}}{% if not loop.last %}, {% endif %}{% endfor %}{% if \"Go\" in LANGS %}!{% endif %}\n{% for p in PEOPLE %}\n- `{{ p.name }}`{% if p.role %} ({{p.role}}){% endif %}\n{% endfor %}\n"
  project: "vars: { LANGS: [Go, 1.10], PEOPLE: [{ name: Ann, role: lead }, { name: Bo }] }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "Go, 1.10!\n- `Ann` (lead)\n- `Bo`\n"
a run-time loop stays as written:
  text: "# S\n{% for s in SKILLS %}\n- {{s.name}}{% if s.path %} in {{s.path}}{% endif %}\n{% endfor %}\nEnd\n"
  project: "placeholders: { SKILLS: { list: [name, path?] }, NOTES: { list: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "same"
the list of tools follows the flags:
  text: "{% for tool in tools %}\n- {{tool.name}}: {{tool.summary}}\n{% endfor %}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\ntools: { grep: grep.md, bash: bash.md }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "- grep: Searches files.\n- bash: Runs commands.\n"
  files:
    {
      "grep.md": "\nSearches files.  \nMore.\n",
      "bash.md": "{% if b %}\nRuns anything.\n{% endif %}\nRuns commands.\n",
    }
  agent: "tools: [grep, { name: bash, when: a }]"
the last tool is the last one that is on:
  text: "{% for t in tools %}{{t.name}}{% if loop.last %}.{% else %}, {% endif %}{% endfor %}{% if \"bash\" in tools %}!{% endif %}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\ntools: { grep: grep.md, bash: bash.md }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "grep.\n"
  files:
    {
      "grep.md": "\nSearches files.  \nMore.\n",
      "bash.md": "{% if b %}\nRuns anything.\n{% endif %}\nRuns commands.\n",
    }
  agent: "tools: [grep, { name: bash, when: b }]"
a fragment whose branches are all off goes, with its title and separator:
  text: "a\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "a\n\nc\n"
  files: { "b.md": "{% if b %}\nb\n{% endif %}\n", "c.md": "\n{% if b %}\nb\n{% endif %}\n\nc\n" }
  agent: "fragments: [a.md, { path: b.md, title: B }, c.md]"
headings are shifted in every branch:
  text: "{% if b %}\n# No\n{% else %}\n# Yes\n{% endif %}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "### Yes\n"
  agent: "fragments: [{ path: a.md, headingOffset: 2 }]"
in code a tag is text, and a backslash makes it text anywhere:
  text: "`{% if user %}` \\{% if a %}\n\n```\n{% endif %}\n```\n"
  project: "rules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "`{% if user %}` {% if a %}\n\n```\n{% endif %}\n```\n"
logic can be asked for in code:
  text: "---\npromptc: { logic: everywhere }\n---\n```\n{% if a %}\nx\n{% endif %}\n```\n"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "```\nx\n```\n"
indented tags are logic:
  text: "a\n\n    {% if a %}\nb\n    {% endif %}\n"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "a\n\nb\n"
a literal fragment has no logic:
  text: "---\nliteral: true\n---\n{% if x %}\n"
  project: "rules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "{% if x %}\n"
an include alone on its line is indented or quoted whole, and takes its line when it is off:
  text: "- a\n  {file:b.md}\n  {file:off.md}\n- c\n\n> {file:b.md}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "- a\n  one\n\n  two\n- c\n\n> one\n>\n> two\n"
  files: { "b.md": "one\n\ntwo\n", "off.md": "---\nwhen: b\n---\noff\n" }
a tag with `-` strips the line end of an include that is alone on its line:
  text: "{% if a %}\n  {file:b.md}\n{%- endif %}!\n"
  project: "flags: { a: true }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "  one\n  two!\n"
  files: { "b.md": "one\ntwo\n" }
an include sees the item of its loop:
  text: "{% for l in LANGS %}\n{file:b.md}\n{% endfor %}\n"
  project: "vars: { LANGS: [Go, C] }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "Use Go.\nUse C.\n"
  files: { "b.md": "Use {{l}}.\n" }
"`has` tests a value in the manifest":
  text: "a\n"
  project: "vars: { E: \"\", X: x }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "a\n\nc\n"
  files: { "b.md": "b", "c.md": "---\nwhen: { has: X }\n---\nc" }
  agent: "fragments: [a.md, { path: b.md, when: { has: E } }, c.md]"
a misspelt tag gives one error:
  text: "{% fi a %}x{% endif %}"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "tag-invalid a.md:1:4"
  says: "did you mean `if`?"
other tags of Jinja say what to write:
  text: '{% include "b.md" %}{% do x %}'
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["tag-invalid a.md:1:1", "tag-invalid a.md:1:24"]
  says: ["{file:path}", "cannot change a value"]
an operator of another language is refused:
  text: 'x{% if a | default(true) %}{% elif a && b %}{% elif model = "x" %}{% elif model == x %}{% endif %}{{CWD | upper}}'
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["tag-invalid a.md:1:38", "tag-invalid", "flag-unknown"]
  says: ["write `and`", "write `==`", 'write `"x"`']
tags pair up in their own file:
  text: "{% if a %}{file:b.md}"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["tag-invalid a.md:1:1", "tag-invalid b.md:1:1"]
  says: ["this `if` is never closed", "has no `if` before it"]
  files: { "b.md": "{% endif %}" }
a tag without its closer is refused:
  text: "{% if a }x{% endif %}"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["tag-invalid a.md:1:1", "tag-invalid"]
  says: "this tag is never closed"
an unknown name suggests the nearest, in a branch that is never taken too:
  text: "x{% if b %}{% if modle %}{{CDW}}{% endif %}{% endif %}"
  project: "flags: { a: true, b: false, model: gpt-5 }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["flag-unknown a.md:1:18", "placeholder-unknown a.md:1:26"]
  says: "did you mean `model`?"
a wrong field, item or use of a list is refused:
  text: "x{% for s in SKILLS %}{{s.nmae}}{{s}}{{t.name}}{{loop.index}}{% endfor %}{{NOTES}}{% for x in CWD %}{% endfor %}"
  project: "placeholders: { SKILLS: { list: [name, path?] }, NOTES: { list: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: ["tag-invalid", "tag-invalid", "flag-unknown", "tag-invalid", "tag-invalid"]
  says: ["did you mean `name`?", "is a record", "did you mean `s`?", "`NOTES` is a list", "`CWD` is not a list"]
a section that one branch lacks names the case:
  text: "# Role\n{% if OS == \"Windows\" %}\n# Shell\n{% elif CWD %}\n# Shell\n{% endif %}\n"
  project: "rules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "section-missing"
  says: "CWD is empty"
  agent: "sections: [role, shell]\ntargets: [module]"
branches that exclude each other may hold the same section:
  text: "{% if a %}\n# Rules\n{% elif b %}\n# Rules\n{% else %}\n# Rules\n{% endif %}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "# Rules\n"
  agent: "sections: [rules]\ntargets: [module]"
sections out of order in one branch name the case:
  text: "{% if b %}\n# Rules\n{% endif %}\n# Role\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "section-order"
  says: "when b=true"
  agent: "sections: [role, rules?]\ntargets: [module]"
a budget is checked for the heaviest branch:
  text: "a{% if b %} one two three four five six{% endif %}"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "budget-exceeded"
  says: "when b=true"
  agent: "budget: 5\ntargets: [module]"
a run-time loop in a budgeted agent needs maxTokens:
  text: "{% for n in NOTES %}{{n}}{% endfor %}"
  project: "placeholders: { SKILLS: { list: [name, path?] }, NOTES: { list: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "budget-exceeded a.md:1:1"
  says: "write `NOTES: { maxTokens: … }`"
  agent: "budget: 500\ntargets: [module]"
a fence that one branch leaves open names the case:
  text: "---\npromptc: { logic: everywhere }\n---\n```\nx\n{% if a %}\n```\n{% endif %}\n"
  project: "flags: { a: { default: true, runtime: true }, b: { runtime: true } }\nrules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  diagnostics: "fence-unclosed a.md:4:1"
  says: "when a=false"
  agent: "targets: [module]"
the target is empty for system_prompt.md:
  text: "{% if target in ['', 'module'] %}own{% else %}other{% endif %}\n"
  project: "rules: { flag-unused: off, placeholder-unused: off, text-unreachable: off }"
  output: "own\n"
an item that hides another of its name has tests of its own:
  text: "{% for x in NOTES %}{% if loop.first and x == \"a\" %}{% for x in TAGS %}{% if loop.first %}{{x}}{% elif x == \"b\" %}!{% endif %}{% endfor %}{% endif %}{% endfor %}.\n"
  project: "placeholders: { NOTES: { list: true }, TAGS: { list: true } }"
  agent: "targets: [module]"
  output: "same"
a summary that has branches is compared as the text that they give:
  text: "{% for t in tools %}{% if t.summary == \"Searches git.\" %}git{% elif t.summary == \"Searches.\" %}plain{% else %}other{% endif %}{% endfor %}\n"
  project: "flags: { a: { runtime: true } }\ntools: { grep: grep.md }\nrules: { text-unreachable: off }"
  agent: "tools: [grep]\ntargets: [module]"
  files: { grep.md: "Searches{% if a %} git{% endif %}.\nMore.\n" }
  output: "plain\n"
a list that holds a text is not empty:
  text: '{% if "x" in NOTES %}one two three four five{% endif %}{% if not NOTES %}one two three four five{% endif %}.'
  project: "placeholders: { NOTES: { list: true } }"
  agent: "budget: 8\ntargets: [module]"
  output: ".\n"
a loop's else runs only for an empty list, also within one paragraph:
  text: "a {% for x in [1, 2] %}{{ x }}{% else %}none{% endfor %} {% for x in [] %}{{ x }}{% else %}none{% endfor %}\n"
  output: "a 12 none\n"
