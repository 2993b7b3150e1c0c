import { remembered } from '../../base/collections.js';
import { decodeSource } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { relativePath } from '../../base/files/paths.js';
import type { SourceFile } from '../../base/source-file.js';
import type { FileReader } from '../../targets/shared/reading.js';

/** Reads originals by absolute path. Unlike fragments, they may be anywhere. */
export class Reader implements FileReader {
  readonly files: FileSystem;
  readonly report: Report;
  readonly #onRead: (path: string) => void;
  readonly #sources = new Map<string, SourceFile | undefined>();

  constructor(files: FileSystem, report: Report, onRead: (path: string) => void) {
    this.files = files;
    this.report = report;
    this.#onRead = onRead;
  }

  pathOf(file: string): string {
    return relativePath(this.files.host.folder, file) || '.';
  }

  realPath(file: string): string {
    return this.files.realPath(file) ?? file;
  }

  isFolder(file: string): boolean {
    return this.files.list(this.realPath(file)) !== undefined;
  }

  namesIn(folder: string): string[] {
    return [...(this.files.list(this.realPath(folder))?.keys() ?? [])];
  }

  bytes(file: string): Uint8Array | undefined {
    return file.includes('\0') ? undefined : this.files.read(this.realPath(file));
  }

  source(file: string): SourceFile | undefined {
    return remembered(this.#sources, file, () => {
      this.#onRead(this.pathOf(file));
      const bytes = this.bytes(file);
      return bytes && decodeSource(this.pathOf(file), bytes, this.report);
    });
  }
}
