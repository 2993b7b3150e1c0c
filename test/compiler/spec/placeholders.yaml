all four spellings stay as written:
  text: "<<CWD>> {{ OS }} $<KIMI_NOW> ${KIMI_WORK_DIR} ${ DATE }\n"
  output: same
spelling rewrites them all:
  agent: 'spelling: "<<NAME>>"'
  text: "{{ OS }} $<KIMI_NOW> ${CWD}\n"
  output: "<<OS>> <<KIMI_NOW>> <<CWD>>\n"
an unquoted placeholder in the manifest is text:
  agent: "spelling: {{NAME}}"
  project: "vars:\n  X: {{OTHER}}"
  text: "<<OS>> <<X>>\n"
  output: "{{OS}} {{OTHER}}\n"
a var fills every spelling:
  project: "vars: { P: Acme }"
  text: "<<P>> {{P}} $<P> ${P}\n"
  output: "Acme Acme Acme Acme\n"
a var fills a built-in under each of its names:
  project: "vars: { CWD: /app }"
  text: "{{CWD}} ${KIMI_WORK_DIR}\n"
  output: "/app /app\n"
values stay as typed:
  project: "vars: { A: 1.10, B: 007, C: no, D: 0x1F, E: null, F: 2026-01-02, G: .inf }"
  text: "{{A}} {{B}} {{C}} {{D}} {{E}} {{F}} {{G}}\n"
  output: "1.10 007 no 0x1F null 2026-01-02 .inf\n"
a value goes in verbatim and is not scanned:
  project: |
    vars:
      V: a<b & "c" $& $' {{OTHER}} {file:x.md}
  text: "[{{V}}]\n"
  output: "[a<b & \"c\" $& $' {{OTHER}} {file:x.md}]\n"
names that objects have are ordinary names:
  project: "vars: { constructor: C }"
  text: "{{constructor}} `{{toString}}`\n"
  output: "C `{{toString}}`\n"
declared placeholders and aliases are known:
  project: "placeholders: { TICKET: {}, BARE: , os_platform: { as: OS } }"
  text: "{{TICKET}} {{BARE}} ${os_platform}\n"
  output: same
known names are live in code:
  project: "vars: { P: Acme, KIMI_X: k }"
  text: "`{{P}}` `<<P>>` `$<P>` `${KIMI_X}`\n\n```\n{{P}}\n```\n\n    {{P}}\n"
  output: "`Acme` `Acme` `Acme` `k`\n\n```\nAcme\n```\n\n    Acme\n"
dollar braces in code are the shell's:
  agent: 'spelling: "{{NAME}}"'
  text: "`${CWD}` `${HOME}` `${DATA}` `${CWD:-.}`\n"
  output: same
and refused if the manifest declares the name:
  project: "vars: { P: Acme }"
  text: "`${P}`\n"
  diagnostics: placeholder-ambiguous a.md:1:2
an unknown upper-case name in prose is an error:
  text: "a\nuse ${HOME} or {{TICKET}}\n"
  diagnostics: [placeholder-unknown a.md:2:5, placeholder-unknown a.md:2:16]
  says: 'write `\${HOME}` or list HOME under `literal`'
in code it is text:
  text: "`open {{TICKET}}` `$<TARGET_FILE>`\n"
  output: same
unless it starts KIMI_ or is in angle brackets:
  text: "`${KIMI_WORKDIR}` `<<TICKET>>`\n"
  diagnostics: [placeholder-unknown a.md:1:2, placeholder-unknown a.md:1:20]
  says: did you mean `${KIMI_WORK_DIR}`?
near misses fail in prose and in code:
  text: "{{CDW}} `{{CDW}}` {{cwd}} `{{Date}}` `<<os>>` `{{GIT_STAUSS}}` ${Cwd}\n"
  diagnostics:
    [
      placeholder-unknown,
      placeholder-unknown,
      placeholder-unknown,
      placeholder-unknown,
      placeholder-unknown,
      placeholder-unknown,
      placeholder-unknown,
    ]
  says: ["did you mean `{{CWD}}`?", "did you mean `{{GIT_STATUS}}`?"]
two edits are too many for a short name:
  text: "`in {{DAYS}}`\n"
  output: same
lower case is no near miss as a shell variable, or in code:
  text: "${cwd} ${date} `{{cwd}}`\n"
  output: same
badly closed names fail:
  text: "<<CWD> and\n{{CWD} {{OS}}\n`$<KIMI_OS`\n`<<DATE>`\n"
  diagnostics:
    [
      placeholder-malformed a.md:1:1,
      placeholder-malformed a.md:2:1,
      placeholder-malformed a.md:3:2,
      placeholder-malformed a.md:4:2,
    ]
heredocs are not placeholders:
  text: "```sh\ncat <<DATE > f\nDATE\ncat <<EOF >> f\nEOF\ncat << END >> f\nEND\n```\n"
  output: same
a closer later in the line makes it someone else's syntax:
  text: "${CWD%/*} ${OS:-linux}\n"
  output: same
another plain name in double braces is a warning in prose:
  text: "{{input}} `{{input}}`\n"
  output: same
  diagnostics: placeholder-undeclared a.md:1:1
other syntax is text:
  agent: 'spelling: "<<NAME>>"'
  text: "${x} ${{ secrets.TOKEN }} ${{inputs}} ${{ f({{HOME}} style={{color: 'red'}} a << b {{}} $1\n"
  output: same
a backslash that starts a word escapes:
  text: "\\{{CWD}} (\\${HOME}) `\\<<X>>` **\\{{CDW}}** \\{{CWD} \\{file:x}\n"
  output: "{{CWD}} (${HOME}) `<<X>>` **{{CDW}}** {{CWD} {file:x}\n"
every other backslash stays:
  project: "vars: { DIR: d }"
  text: "C:\\{{DIR}} {{DIR}}\\{{DIR}} <<DIR>>\\<<DIR>> \\\\{{DIR}} `\\${HOME}` \\${x}\n"
  output: "C:\\d d\\d d\\d \\\\d `\\${HOME}` \\${x}\n"
literal names are never placeholders:
  project: "literal: HOME"
  text: "---\nliteral: [CWD, USER]\n---\n${HOME} {{USER}} \\{{CWD}}\n"
  output: "${HOME} {{USER}} \\{{CWD}}\n"
a literal file has no placeholders and no includes:
  text: "---\nliteral: true\n---\n{{CDW}} {file:x.md}\n"
  output: "{{CDW}} {file:x.md}\n"
positions count frontmatter and ignore the BOM and CRLF:
  text: "\uFEFF---\r\nsection: s\r\n---\r\n\r\né {{CDW}}\r\n"
  diagnostics: placeholder-unknown a.md:5:3
a mistake is reported once, for the agents that it reaches:
  manifest: |
    agents:
      a: { fragments: a.md }
      b: { fragments: a.md, vars: { TEAM: x } }
      c: { fragments: a.md }
  text: "{{TEAM}}\n"
  diagnostics: placeholder-unknown
  says: "agents: a,c."
