import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { project } from '../support/project.js';

const IN_NAMESPACE = fileURLToPath(new URL('in-namespace.js', import.meta.url));
const HUNG_AFTER_MS = 120_000;
const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/**
 * Runs a client in `folder` with a new HOME that holds only `homeFiles`, no environment but `env`, and no network but
 * a mock model on loopback. Returns `{ status, stdout, stderr, requests }`.
 */
export function runOffline(command, { folder }, env = {}, { homeFiles = {}, toolCall } = {}) {
  const home = project(Object.fromEntries(Object.entries(homeFiles).map(([path, text]) => [`home/${path}`, text])));
  const job = {
    command,
    cwd: folder,
    toolCall,
    env: {
      PATH: SYSTEM_PATH,
      HOME: home.inside('home').folder,
      TMPDIR: home.inside('tmp').folder,
      PWD: folder,
      ...env,
    },
  };
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  // With processes of its own too, whatever a client leaves running ends with it, and holds no pipe open.
  const outcome = execFileSync(
    'unshare',
    ['--net', '--pid', '--fork', '--kill-child', '--mount-proc', ...asRoot, process.execPath, IN_NAMESPACE],
    {
      input: JSON.stringify(job),
      env: { PATH: SYSTEM_PATH },
      encoding: 'utf8',
      timeout: HUNG_AFTER_MS,
      killSignal: 'SIGKILL',
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  return JSON.parse(outcome);
}
