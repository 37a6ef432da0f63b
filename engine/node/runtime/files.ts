import type { Attributes, Files, User } from '../../shell/program.ts';
import { fileSize } from '../../shell/zeros.ts';
import { getOrCreate } from '../../util/memoize.ts';

/** The content of a volume, by absolute paths inside it. Several containers may share one. */
export class Directory {
  /** Of what has been written to it. */
  bytes = 0;
  private readonly watchers = new Set<() => void>();

  constructor(
    readonly files = new Map<string, string>(),
    /** Of what a container has made or changed, and of files that come from the API. */
    readonly attributes = new Map<string, Attributes>(),
  ) {}

  /** Removes the file if given no text. */
  write(path: string, text: string | undefined): void {
    if (this.files.get(path) === text) return;
    this.bytes += fileSize(text) - fileSize(this.files.get(path));
    if (text === undefined) {
      this.files.delete(path);
      this.attributes.delete(absolute(path));
    } else this.files.set(path, text);
    this.changed();
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }

  replace(files: ReadonlyMap<string, string>): void {
    for (const path of new Set([...this.files.keys(), ...files.keys()])) this.write(path, files.get(path));
  }

  watch(onChange: () => void): () => void {
    this.watchers.add(onChange);
    return () => this.watchers.delete(onChange);
  }
}

export interface Mount {
  path: string;
  directory: Directory;
  /** The part of the directory that is seen at `path`. */
  subPath?: string;
  isReadOnly?: boolean;
  /** Of its directories, until a container changes them. */
  attributes?: Attributes;
  /** Its files are made with the image's. */
  isProvided?: boolean;
}

/** What an image brings, and the runtime adds. */
export interface ImageFiles {
  files: ReadonlyMap<string, string>;
  /** Those of `files` that are programs. */
  programs: readonly string[];
  attributesOf(path: string, isFile: boolean): Attributes;
  isComplete(directory: string, isMounted: boolean): boolean;
}

export interface FilesSetup {
  mounts: Mount[];
  user: User;
  isRootReadOnly?: boolean;
  /** Called when one of them is first needed. */
  image?: () => ImageFiles;
  onMissing?: (path: string) => void;
}

const ROOT_DIRECTORY: Attributes = { mode: 0o755, uid: 0, gid: 0 };
const SET_GROUP = 0o2000;
/** No image has files here, and probes and exits look here all the time. */
const NEVER_IN_IMAGE = /^\/(tmp|dev)\//;

/** What a container sees: its image, files of its own over that, and volumes mounted over both. */
export class ContainerFiles implements Files {
  readonly own = new Directory();
  readonly user: User;
  /** The deepest first, so that it wins. */
  private readonly mounts: (Mount & { subPath: string })[];
  /** Files of the image. */
  private readonly removed = new Set<string>();
  private imageFiles: ImageFiles | undefined;

  constructor(private readonly setup: FilesSetup) {
    this.user = setup.user;
    this.mounts = setup.mounts
      .map((mount) => Object.assign({}, mount, { path: absolute(mount.path), subPath: absolute(mount.subPath ?? '') }))
      .toSorted((a, b) => b.path.length - a.path.length);
  }

  /** With those of its volumes. */
  get bytes(): number {
    return this.mounts.reduce((sum, { directory }) => sum + directory.bytes, this.own.bytes);
  }

  get(path: string): string | undefined {
    const [directory, name] = this.locate(path);
    return directory.files.get(name) ?? (this.showsImageAt(path) ? this.image?.files.get(path) : undefined);
  }

  set(path: string, text: string): void {
    const [directory, name] = this.locate(path);
    if (this.get(path) === undefined) {
      const mount = this.mountAt(path)?.attributes;
      const gid = mount && mount.mode & SET_GROUP ? mount.gid : this.user.gid;
      directory.attributes.set(absolute(name), { mode: path.endsWith('/') ? 0o755 : 0o644, uid: this.user.uid, gid });
    }
    directory.write(name, text);
  }

  delete(path: string): boolean {
    const [directory, name] = this.locate(path);
    const existed = this.get(path) !== undefined;
    if (this.imageFiles?.files.has(path) && !this.mountAt(path)) {
      this.removed.add(path);
      directory.changed();
    }
    directory.write(name, undefined);
    return existed;
  }

  /** The paths and names of the image's programs that have been removed, and not put back. */
  get lostPrograms(): string[] {
    const lost = this.imageFiles?.programs.filter((path) => this.get(path) === undefined) ?? [];
    return lost.flatMap((path) => [path, path.replace(/.*\//, '')]);
  }

  isReadOnly(path: string): boolean {
    const mount = this.mountAt(path);
    return (mount ? mount.isReadOnly : this.setup.isRootReadOnly && !isWithin(path, '/dev')) ?? false;
  }

  attributesOf(path: string): Attributes {
    const [directory, name] = this.locate(path);
    const recorded = directory.attributes.get(absolute(name));
    const mount = this.mountAt(path);
    const isFile = this.get(path) !== undefined && !path.endsWith('/');
    if (recorded || !mount) return recorded ?? this.image?.attributesOf(path, isFile) ?? ROOT_DIRECTORY;
    const { attributes = ROOT_DIRECTORY } = mount;
    return isFile ? { ...attributes, mode: 0o644 } : attributes;
  }

  setAttributes(path: string, attributes: Attributes): void {
    const [directory, name] = this.locate(path);
    directory.attributes.set(absolute(name), attributes);
    directory.changed();
  }

  isComplete(directory: string): boolean {
    return this.image?.isComplete(directory, this.mountAt(directory) !== undefined) ?? false;
  }

  noteMissing(path: string): void {
    if (!this.mountAt(path) && !NEVER_IN_IMAGE.test(path)) this.setup.onMissing?.(path);
  }

  *keys(): Iterable<string> {
    for (const path of this.image?.files.keys() ?? [])
      if (this.showsImageAt(path) && !this.own.files.has(path)) yield path;
    yield* this.own.files.keys();
    for (const { path, directory, subPath } of this.mounts) {
      // A mount is a directory even while it is empty, unless it is of a single file.
      if (!directory.files.has(subPath)) yield `${path}/`;
      for (const name of directory.files.keys()) if (isWithin(name, subPath)) yield path + name.slice(subPath.length);
    }
  }

  watch(onChange: () => void): () => void {
    const directories = [this.own, ...this.mounts.map(({ directory }) => directory)];
    const stops = directories.map((directory) => directory.watch(onChange));
    return () => stops.forEach((stop) => stop());
  }

  private get image(): ImageFiles | undefined {
    return (this.imageFiles ??= this.setup.image?.());
  }

  private showsImageAt(path: string): boolean {
    const mount = this.mountAt(path);
    return mount ? mount.isProvided === true : !NEVER_IN_IMAGE.test(path) && !this.removed.has(path);
  }

  private mountAt(path: string) {
    return this.mounts.find((candidate) => isWithin(path, candidate.path));
  }

  private locate(path: string): [Directory, string] {
    const mount = this.mountAt(path);
    return mount ? [mount.directory, mount.subPath + path.slice(mount.path.length)] : [this.own, path];
  }
}

/** With a slash before each part and none at the end. */
export const absolute = (path: string): string => `/${path}`.replace(/\/+/g, '/').replace(/\/$/, '');

export const isWithin = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(`${directory}/`);

export const directoryAt = (directories: Map<string, Directory>, key: string): Directory =>
  getOrCreate(directories, key, () => new Directory());
