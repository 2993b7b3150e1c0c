# Filled in at build time. {{CWD}}, {{OS}} and {{DATE}} are built in, and are left for run time.
vars:
  PRODUCT: Acme

agents:
  base:
    abstract: true
    fragments: [core/identity.md, core/rules.md, env/system.md]
    sections: [identity, role, rules, system]
    budget: 2000

  coder:
    extends: base
    description: Writes and fixes code
    fragments:
      - { path: roles/coder.md, after: identity }

  reviewer:
    extends: base
    description: Reviews a change without editing it
    fragments:
      - { path: roles/reviewer.md, after: identity }
