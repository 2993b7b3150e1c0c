// Every released command and flag. Each scenario starts from a fresh copy of its project, committed to git.
// A step is a command line, or files to write.
const edit = { 'sources/parts/admin.md': '# Admin\n\nYou may delete files.\n' };

export const SCENARIOS = {
  'build and report': {
    project: 'team',
    steps: [
      edit,
      'check',
      'check repo --no-cache',
      'build --frozen',
      'diff --exit-code',
      'diff app --base HEAD',
      'build app --strict --quiet --config prompts.config.yaml',
      'diff --exit-code',
    ],
  },
  'protect a hand edit': {
    project: 'team',
    steps: [{ 'dist/kimi/system_prompt.md': 'Mine.\n' }, 'build', 'build --force'],
  },
  'refuse mistakes': {
    project: 'team',
    steps: [
      { 'sources/parts/admin.md': 'In {{CDW}} for {{who}}.\n\n```\n' },
      'build',
      'build nobody',
      'build --config nowhere',
      'build --unknown',
      'init',
    ],
  },
  'explain and render': {
    project: 'team',
    steps: ['explain app', 'explain app:1', 'render app --set CWD=/repo --set TICKET=T-1 --flag role=guest'],
  },
  assemble: {
    project: 'team',
    steps: [
      { 'docs/.kimi/templates/own.md': '{{KIMI_MODEL}} works on {{TASK}}.\n' },
      'assemble go -t own -w docs -m k2 --set TASK=tests',
      'assemble go --template own --work-dir docs --model k2 --set TASK=x --keep-placeholders --diff',
      'assemble --list',
    ],
  },
  'replace an imported original': { project: 'imported', steps: ['build', 'check --strict'] },
  import: {
    project: 'imported',
    steps: [{ 'more/helper.md': 'You help in {{CWD}} with {{TASK}}.\n' }, 'import more/helper.md --config .'],
  },
};

/** Runs a scenario, and gives each command's exit code and JSON. `run` takes the command's arguments. */
export function play({ steps }, write, run) {
  return steps.flatMap((step) => {
    if (typeof step !== 'string') {
      write(step);
      return [];
    }
    const { status, stdout } = run(...step.split(' '), '--format', 'json');
    return [{ command: step, status, json: JSON.parse(stdout) }];
  });
}
