# yaml-language-server: $schema=./node_modules/promptc/schema.json
version: 1

agents:
  reviewer:
    description: Reviews code
    fragments: [reviewer/intro.md, reviewer/rules.md]
    sections: [intro, rules]
    targets:
      claude-code:
        tools: Read,   Grep
