export default {
  "version": 1,
  "name": "compact",
  "description": "Summarises a long conversation so that the work can go on",
  "placeholders": {},
  "flags": {
    "has_git": {
      "default": true,
      "values": [
        false,
        true
      ]
    },
    "has_agent_md": {
      "default": true,
      "values": [
        false,
        true
      ]
    },
    "has_lsp": {
      "default": false,
      "values": [
        false,
        true
      ]
    },
    "has_hooks": {
      "default": false,
      "values": [
        false,
        true
      ]
    },
    "has_mcp": {
      "default": false,
      "values": [
        false,
        true
      ]
    },
    "has_vision": {
      "default": false,
      "values": [
        false,
        true
      ]
    },
    "model": {
      "default": "claude",
      "values": [
        "claude",
        "gpt-5",
        "kimi-k2"
      ]
    }
  },
  "separator": "\n\n",
  "ending": "\n",
  "sections": [
    {
      "section": "identity",
      "text": [
        "You are part of Forge, a team of agents that works with a developer on their software."
      ]
    },
    {
      "section": "role",
      "text": [
        "## Role\n\nYou summarise a conversation for an agent that will carry on with nothing but your summary. Write these parts:\n\n1. **Goal:** what the developer asked for, with their constraints in their own words.\n2. **Done:** each file changed, and each check run with its result.\n3. **Learned:** facts that were hard to find, and approaches that failed.\n4. **Next:** the step under way and those after it.\n\nKeep paths, commands and error messages exact. Do not carry on with the task yourself."
      ]
    },
    {
      "section": "tone",
      "text": [
        "## Tone\n\nStart with the answer, then give the reasons that the reader needs. Use plain words and short sentences.\nPoint to code as `path:line`. Keep what you saw apart from what you suppose, and say so when you do not know."
      ]
    },
    {
      "section": "tone",
      "when": {
        "flag": "model",
        "in": [
          "gpt-5"
        ]
      },
      "text": [
        "Format replies as Markdown, with code and commands in fences. Before a run of tool calls, say in one line what it is for."
      ]
    }
  ],
  "tools": [],
  "reminders": []
};
