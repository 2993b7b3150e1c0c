malformed XML is located, though no agent has the tool yet:
  project: "tools: { t: t_prompt.xml }"
  files: { a.md: a, t_prompt.xml: "<tool_prompt>\n<description>😀 a && b</description></tool_prompt>" }
  diagnostics: tool-invalid t_prompt.xml:2:21
XML of another form is refused:
  project: "tools: { a: a_prompt.xml, b: b_prompt.xml, c: c_prompt.xml }"
  files:
    a.md: a
    a_prompt.xml: <prompt/>
    b_prompt.xml: <tool_prompt/>
    c_prompt.xml: <tool_prompt><description>a <b>c</b></description></tool_prompt>
  diagnostics: [tool-invalid a_prompt.xml:1:1, tool-invalid b_prompt.xml:1:1, tool-invalid c_prompt.xml:1:29]
a placeholder in XML is located past entities and CDATA:
  project: "tools: { t: t_prompt.xml }"
  agent: "tools: t"
  files:
    {
      a.md: a,
      t_prompt.xml: "<tool_prompt><description>\n  a &amp; <![CDATA[<b>]]> {{CDW}}\n&lt;&lt;OSS&gt;&gt;</description></tool_prompt>",
    }
  diagnostics: [placeholder-unknown t_prompt.xml:2:27, placeholder-unknown t_prompt.xml:3:1]
an empty description is refused:
  project: "tools: { t: t.md }"
  agent: "tools: t"
  files: { a.md: a, t.md: "\n" }
  diagnostics: tool-invalid
faulty schemas are located:
  project: |
    tools:
      a: { description: a.md, schema: a.json }
      b: { description: a.md, schema: b.json }
      c: { description: a.md, schema: c.json }
      d: { description: a.md, schema: d.json }
      e: { description: a.md, schema: e.json }
  files:
    a.md: a
    a.json: "{\n  \"type\": \"object\",\n}"
    b.json: '{"type": "object", "properties": {"x": {"type": "strng"}}, "required": "x"}'
    c.json: '{"type": "string"}'
    d.json: '{"type": "object", "properties": {"path": {"$ref": "#/$defs/p"}}, "required": ["pth"]}'
    e.json: "[]"
  diagnostics:
    - tool-invalid a.json:2:19
    - tool-invalid b.json:1:49
    - tool-invalid b.json:1:72
    - tool-invalid c.json:1:10
    - tool-invalid d.json:1:52
    - tool-invalid d.json:1:80
    - tool-invalid e.json:1:1
  says: ["did you mean `string`?", "did you mean `path`?"]
a tool's name must suit the providers:
  { project: "tools: { my tool: a.md }", text: a, diagnostics: manifest-invalid manifest:4:10 }
reminders are checked like any fragment:
  project: "reminders: { r: { path: r.md, trigger: { everyTurn: 3 } } }"
  agent: "reminders: r"
  files: { a.md: a, r.md: "{{CDW}}" }
  diagnostics: [manifest-invalid manifest:5:42, placeholder-unknown r.md:1:1]
