version: 1
agent:
  extend: default
  name: coder
  system_prompt_path: ./coder.md
