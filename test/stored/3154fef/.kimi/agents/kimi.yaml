version: 1
agent:
  extend: default
  name: kimi
  system_prompt_path: ./kimi.md
  system_prompt_args:
    TEAM: core
