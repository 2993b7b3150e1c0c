export default {
  "version": 1,
  "name": "app",
  "description": "Helps with {{PRODUCT}}",
  "placeholders": {
    "TICKET": {
      "aliases": [],
      "description": "The ticket in hand",
      "default": "none",
      "maxTokens": 20
    },
    "CWD": {
      "aliases": [
        "KIMI_WORK_DIR",
        "FOLDER"
      ]
    }
  },
  "flags": {
    "role": {
      "default": "admin",
      "values": [
        "admin",
        "guest"
      ]
    }
  },
  "separator": "\n\n",
  "ending": "\n",
  "sections": [
    {
      "section": "identity",
      "text": [
        "You are Acme 1.10. Keep ${HOME} tidy."
      ]
    },
    {
      "section": "ticket",
      "text": [
        "## Ticket\n\n## Now\n\nWork on ",
        {
          "placeholder": "TICKET"
        },
        " in ",
        {
          "placeholder": "CWD"
        },
        "."
      ]
    },
    {
      "section": "rules",
      "text": [
        "# Rules\n\nSearch with `grep`, and follow [the style guide](../../docs/missing.md).\nTemplates look like {% if user %}{{user.name}}{% endif %} or {{#if x}}. Save to `{{PLANS_DIR}}`, not {{CWD}}.\n\n- First:\n  read the code\nand run the tests.\n  Never guess."
      ]
    },
    {
      "section": "admin",
      "when": {
        "flag": "role",
        "in": [
          "admin"
        ]
      },
      "text": [
        "You may delete things."
      ]
    }
  ],
  "tools": [
    {
      "name": "grep",
      "when": {
        "flag": "role",
        "in": [
          "guest"
        ]
      },
      "description": [
        "Searches the files of Acme."
      ],
      "schema": {
        "type": "object",
        "properties": {
          "paths": {
            "type": "array",
            "description": "In {{PRODUCT}}"
          }
        }
      }
    }
  ],
  "reminders": []
};
