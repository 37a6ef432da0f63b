import type { Files } from '../../shell/program.ts';

export interface Mount {
  path: string;
  /** The volume's files, by their paths inside it. */
  files: Map<string, string>;
  subPath?: string;
}

/** What a container sees: files of its own, and volumes mounted over them. */
export class ContainerFiles implements Files {
  private readonly own = new Map<string, string>();
  /** The deepest first, so that it wins. */
  private readonly mounts: Required<Mount>[];

  constructor(
    mounts: Mount[],
    private readonly changed: () => void,
  ) {
    this.mounts = mounts
      .map(({ path, files, subPath = '' }) => ({ path: absolute(path), files, subPath: absolute(subPath) }))
      .toSorted((a, b) => b.path.length - a.path.length);
  }

  get(path: string): string | undefined {
    const [files, name] = this.locate(path);
    return files.get(name);
  }

  set(path: string, text: string): void {
    const [files, name] = this.locate(path);
    if (files.get(name) === text) return;
    files.set(name, text);
    this.changed();
  }

  delete(path: string): boolean {
    const [files, name] = this.locate(path);
    const existed = files.delete(name);
    if (existed) this.changed();
    return existed;
  }

  *keys(): Iterable<string> {
    yield* this.own.keys();
    for (const { path, files, subPath } of this.mounts) {
      for (const name of files.keys()) if (isWithin(name, subPath)) yield path + name.slice(subPath.length);
    }
  }

  private locate(path: string): [Map<string, string>, string] {
    const mount = this.mounts.find((candidate) => isWithin(path, candidate.path));
    return mount ? [mount.files, mount.subPath + path.slice(mount.path.length)] : [this.own, path];
  }
}

/** With a slash before each part and none at the end. */
export const absolute = (path: string): string => `/${path}`.replace(/\/+/g, '/').replace(/\/$/, '');

const isWithin = (path: string, directory: string): boolean => path === directory || path.startsWith(`${directory}/`);
