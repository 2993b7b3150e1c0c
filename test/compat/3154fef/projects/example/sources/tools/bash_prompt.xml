<?xml version="1.0" encoding="UTF-8"?>
<tool_prompt>
  <description>
Run a shell command in the working folder.

Each call starts a new shell, so join dependent commands with &amp;&amp;. Nothing can answer a prompt: pass the flags that avoid one.
  </description>
</tool_prompt>
