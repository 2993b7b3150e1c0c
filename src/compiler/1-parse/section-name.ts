/** What two names must share to be the same section. */
export function sectionKey(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[*`]/g, '')
    .replace(/[\s_-]+/g, ' ')
    .trim()
    .replace(/ ?[:?]$/, '');
}

function stemOf(path: string): string {
  const start = path.lastIndexOf('/') + 1;
  const dot = path.lastIndexOf('.');
  const stem = path.slice(start, dot > start ? dot : undefined);
  // As in `system.md.j2`.
  return /\.(?:j2|jinja2?)$/i.test(path) ? stem.replace(/(?<=.)\.(?:md|mdc|txt|xml)$/i, '') : stem;
}

/** The file's name without its extension and leading number. */
export function sectionOfFile(path: string): string {
  return stemOf(path).replace(/^\d+[-_. ]+(?=.)/, '');
}

/** The top folder, else the file's name up to the first `_`. */
export function categoryOfFile(path: string): string {
  if (path.startsWith('../')) return categoryOfFile(path.slice(3));
  const slash = path.indexOf('/');
  return slash === -1 ? stemOf(path).replace(/(?<=.)_.*/, '') : path.slice(0, slash);
}
