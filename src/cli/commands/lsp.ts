import { createRequire } from 'node:module';
import { join } from 'node:path';
import { usageError } from '../../base/diagnostic.js';
import { findManifest } from '../../io/manifest/find.js';
import { packagePath } from '../../io/package-files.js';
import type { Run } from '../command.js';

export const run: Run = async (args) => {
  const [extra] = args.positionals;
  if (extra !== undefined) throw usageError(`unexpected argument \`${extra}\``, 'name a manifest with `--config`');
  const manifests = args.texts('config').map(findManifest);
  const path = packagePath('lib/cli/language-server.cjs');
  const { serve } = createRequire(path)(path) as typeof import('../../lsp/server.js');
  serve(manifests.map(({ folder, name }) => join(folder, name)));
  return 0;
};
