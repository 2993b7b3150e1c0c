export default {
  "version": 2,
  "name": "app",
  "placeholders": {
    "TICKET": {
      "aliases": [],
      "default": "none",
      "maxTokens": 20
    },
    "CWD": {
      "aliases": [
        "KIMI_WORK_DIR"
      ]
    },
    "OS": {
      "aliases": [
        "KIMI_OS"
      ]
    },
    "SKILLS": {
      "aliases": [],
      "maxTokens": 200,
      "list": [
        {
          "name": "name"
        },
        {
          "name": "path",
          "optional": true
        }
      ]
    },
    "NOTES": {
      "aliases": [],
      "list": true
    }
  },
  "flags": {
    "has_git": {
      "default": true,
      "values": [
        false,
        true
      ]
    }
  },
  "separator": "\n\n",
  "ending": "\n",
  "sections": [
    {
      "section": "rules",
      "cacheBreak": true,
      "text": [
        "# Rules\n\nYou work on Acme.\n\nRead the code."
      ]
    },
    {
      "section": "logic",
      "trim": true,
      "text": [
        {
          "when": {
            "flag": "has_git",
            "in": [
              true
            ]
          },
          "text": [
            "Commit each step of ",
            {
              "placeholder": "TICKET"
            },
            ".\n"
          ]
        },
        {
          "when": {
            "placeholder": "OS",
            "in": [
              "Windows"
            ]
          },
          "text": [
            "Use PowerShell."
          ],
          "else": [
            "Use bash."
          ]
        },
        "\n",
        {
          "for": "skill",
          "in": "SKILLS",
          "text": [
            "- ",
            {
              "item": "skill",
              "field": "name"
            },
            {
              "when": {
                "not": {
                  "item": "skill",
                  "field": "path",
                  "in": [
                    null,
                    ""
                  ]
                }
              },
              "text": [
                " in ",
                {
                  "item": "skill",
                  "field": "path"
                }
              ]
            },
            {
              "when": {
                "not": {
                  "loop": "skill",
                  "is": "last"
                }
              },
              "text": [
                ";"
              ]
            },
            "\n"
          ]
        },
        {
          "when": {
            "all": [
              {
                "list": "NOTES",
                "has": "urgent"
              },
              {
                "not": {
                  "placeholder": "NOTES",
                  "in": [
                    null,
                    ""
                  ]
                }
              }
            ]
          },
          "text": [
            "Hurry."
          ]
        },
        "\n"
      ]
    }
  ],
  "tools": [],
  "reminders": [
    {
      "name": "stall",
      "trigger": {
        "failedToolCalls": 3
      },
      "text": [
        "Try another way."
      ]
    }
  ],
  "templates": [
    {
      "name": "task",
      "text": [
        "Fix ",
        {
          "placeholder": "TICKET"
        },
        " in ",
        {
          "placeholder": "CWD"
        },
        "."
      ]
    }
  ]
};
