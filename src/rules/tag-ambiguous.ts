import { nodesOf, type Rule } from '../compiler/index.js';

export const tagAmbiguous: Rule<'tag-ambiguous'> = {
  code: 'tag-ambiguous',
  severity: 'warning',
  summary: 'A tag in code stays as text, although it names a declared flag or list.',
  reason:
    'Prompts about Django or Ansible show such tags, so in a fence or a code span they are text. ' +
    "One that tests the project's own flag was probably meant as logic, and all its branches would reach the model.",
  bad: [
    {
      text: '```sh\n{% if has_git %}git status{% endif %}\n```\n',
      project: 'flags: { has_git: true }',
      agent: 'fragments: [{ path: a.md, when: has_git }]',
    },
  ],
  good: [
    {
      text: '---\npromptc: { logic: everywhere }\n---\n```sh\n{% if has_git %}git status{% endif %}\n```\n',
      project: 'flags: { has_git: true }',
    },
    { text: 'Write `{% if user %}` in Django.\n' },
  ],
  checkAgent({ agent, texts }, { manifest }, report) {
    const isDeclared = (name: string): boolean =>
      agent.flags.has(name) || Boolean(agent.vars.get(name)?.items ?? manifest.placeholders.get(name)?.list);
    for (const { tree, source, spanOf } of texts) {
      for (const { start } of nodesOf(tree, 'codeTag')) {
        const end = source.text.indexOf('%}', start) + 2;
        const words =
          source.text
            .slice(start, end)
            .replace(/"[^"]*"|'[^']*'/g, '')
            .match(/[\w.]+/g) ?? [];
        const name =
          ['if', 'elif', 'for'].includes(words[0] ?? '') && words.slice(words[0] === 'for' ? 3 : 1).find(isDeclared);
        if (!name) continue;
        report({
          at: spanOf({ start, end }),
          message: `in code this tag stays as text, although the manifest declares \`${name}\``,
          help: 'to make it logic, put `promptc: { logic: everywhere }` in the frontmatter',
        });
      }
    }
  },
};
