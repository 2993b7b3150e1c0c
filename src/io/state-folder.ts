import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import { hashOf } from '../base/hash.js';
import { writeAtomically } from './atomic-write.js';
import { ioRefusal, unlessSystemError } from './io-errors.js';

export const STATE_FOLDER = '.promptc';

/** The `.promptc/` folder. Only backups need it: if it is lost or read-only, builds are merely slower. */
export class StateFolder {
  readonly path: string;
  readonly #parent: string;

  constructor(manifestFolder: string) {
    this.#parent = manifestFolder;
    this.path = join(manifestFolder, STATE_FOLDER);
  }

  /** A link in its place could lead anywhere, so only a real folder is used. */
  #isReal(path: string, kind: 'isFile' | 'isDirectory'): boolean {
    return lstatSync(path, { throwIfNoEntry: false })?.[kind]() ?? false;
  }

  #holds(file: string): boolean {
    return this.#isReal(this.path, 'isDirectory') && this.#isReal(file, 'isFile');
  }

  /** Makes the folder if need be, and says whether it can be used. */
  open(): boolean {
    const opened = unlessSystemError(() => {
      mkdirSync(this.path, { recursive: true });
      if (!this.#isReal(this.path, 'isDirectory')) return false;
      if (!existsSync(join(this.path, '.gitignore'))) writeAtomically(join(this.path, '.gitignore'), '*\n');
      return true;
    });
    return opened ?? false;
  }

  /** Differs between any two `.promptc` folders, even if one is a copy of the other. */
  identity(): string | undefined {
    const stats = unlessSystemError(() => lstatSync(join(this.path, '.gitignore')));
    return stats && `${stats.ino} ${stats.ctimeMs}`;
  }

  readBytes(name: string): Buffer | undefined {
    const file = join(this.path, name);
    return unlessSystemError(() => (this.#holds(file) ? readFileSync(file) : undefined));
  }

  read(name: string): string | undefined {
    return this.readBytes(name)?.toString();
  }

  /** Only its owner may read it, since it may hold the text of any source. */
  tryWrite(name: string, content: string | Uint8Array): void {
    if (this.open()) unlessSystemError(() => writeAtomically(join(this.path, name), content, 0o600));
  }

  /** Saves a copy with the file's permissions, and returns its path from the manifest's folder. */
  backUp(path: string, content: Uint8Array, mode: number | undefined): string {
    const copy = `${STATE_FOLDER}/backups/${hashOf(content).slice(0, 8)}-${path
      .replace(/^[./]+/, '')
      .replaceAll('/', '-')
      .slice(-150)}`;
    const backups = join(this.path, 'backups');
    if (this.open()) unlessSystemError(() => mkdirSync(backups, { recursive: true }));
    if (!this.#isReal(this.path, 'isDirectory') || !this.#isReal(backups, 'isDirectory')) {
      const help = `make ${STATE_FOLDER} a folder that you can write to`;
      throw new Refusal({
        code: 'io-error',
        message: `cannot save a copy of ${path} under ${STATE_FOLDER}/backups`,
        help,
      });
    }
    try {
      writeAtomically(join(this.#parent, copy), content, mode, true);
    } catch (error) {
      throw ioRefusal(error, 'write', join(this.#parent, copy), this.#parent);
    }
    return copy;
  }
}
