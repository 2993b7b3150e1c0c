import { resolve } from 'node:path';
import type { Host } from '../../base/files/host.js';
import { type HeldFile, treeHost } from '../../base/files/memory-host.js';

/** The project as it would be with these files written. Their paths are real. */
export function overlay(base: Host, texts: ReadonlyMap<string, string | Uint8Array>): Host {
  const held = [...texts].map(([path, text]): [string, HeldFile] => [
    resolve(path),
    { kind: 'file', read: (): Uint8Array => Buffer.from(text) },
  ]);
  const added = treeHost(base.folder, base.root, new Map(held));
  return {
    ...base,
    list(folder) {
      const [old, fresh] = [base.list(folder), added.list(folder)];
      return old && fresh ? new Map([...fresh, ...old]) : (old ?? fresh);
    },
    read: (file) => added.read(file) ?? base.read(file),
  };
}
