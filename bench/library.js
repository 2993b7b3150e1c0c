// A build script, as a user of the library would write it.
import { build } from '../lib/esm/index.js';

const { ok, diagnostics } = await build();
if (!ok) throw new Error(JSON.stringify(diagnostics));
