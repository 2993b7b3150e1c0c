// Paths here are from the repository's top, with `/`. The top itself is the empty path.

export function within(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder || name;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A folder is under itself. */
export function isUnder(folder: string, path: string): boolean {
  return !folder || path === folder || path.startsWith(`${folder}/`);
}

/** The way down to a path that is under the folder. */
export function below(folder: string, path: string): string {
  return folder ? path.slice(folder.length + 1) : path;
}

/** Every folder from the top down to this one. */
export function chainTo(folder: string): string[] {
  return folder ? [...chainTo(parentOf(folder)), folder] : [''];
}

/** Where a relative path leads from a folder, or undefined if it leaves the repository. */
export function follow(folder: string, way: string): string | undefined {
  const names = folder ? folder.split('/') : [];
  for (const name of way.split('/')) {
    if (name === '..' && names.pop() === undefined) return undefined;
    if (name && name !== '.' && name !== '..') names.push(name);
  }
  return names.join('/');
}

export function describeFolder(folder: string): string {
  return folder || 'the top folder';
}
