// The three forms in which a browser hands over a folder. They are typed by shape, so that users need no DOM types.
import { DeltaError } from '@siltlake/core/internal'

/** The part of a browser's `File` that is used. */
export interface BrowserFile {
  readonly name: string
  readonly size: number
  readonly lastModified: number
  readonly webkitRelativePath?: string
  slice(start?: number, end?: number): { arrayBuffer(): Promise<ArrayBuffer> }
}

/** A `FileSystemDirectoryHandle`, a `FileSystemDirectoryEntry`, or the `FileList` of an `<input webkitdirectory>`. */
export type BrowserFolder = { readonly kind: string } | { readonly isDirectory: boolean } | ArrayLike<BrowserFile>

/** Either look-up may also throw the browser's own error for a name that is not there. */
export interface Folder {
  children(): Promise<(readonly [name: string, isFolder: boolean])[]>
  folder(name: string): Promise<Folder | undefined>
  file(name: string): Promise<BrowserFile | undefined>
}

export function folderOf(source: BrowserFolder): Folder {
  if (typeof source === 'object' && source !== null) {
    if ('getDirectoryHandle' in source) return handleFolder(source as FileSystemDirectoryHandle)
    if ('createReader' in source) return entryFolder(source as FileSystemDirectoryEntry)
    const files = 'length' in source ? Array.from(source) : undefined
    if (files?.every((file) => typeof file?.lastModified === 'number')) return listedFolder(files)
  }
  const message = 'folderStore takes a folder: its handle, its entry, or the files of an <input webkitdirectory>'
  throw new DeltaError('INVALID_ARGUMENT', message)
}

function handleFolder(handle: FileSystemDirectoryHandle): Folder {
  return {
    async children() {
      const children: [string, boolean][] = []
      for await (const { name, kind } of handle.values()) children.push([name, kind === 'directory'])
      return children
    },
    folder: async (name) => handleFolder(await handle.getDirectoryHandle(name)),
    file: async (name) => (await handle.getFileHandle(name)).getFile(),
  }
}

function entryFolder(entry: FileSystemDirectoryEntry): Folder {
  const find = (method: 'getFile' | 'getDirectory', name: string): Promise<FileSystemEntry> =>
    new Promise((resolve, reject) => entry[method](name, {}, resolve, reject))
  return {
    async children() {
      const reader = entry.createReader()
      const children: [string, boolean][] = []
      for (;;) {
        const page = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
        if (page.length === 0) return children
        for (const { name, isDirectory } of page) children.push([name, isDirectory])
      }
    },
    folder: async (name) => entryFolder((await find('getDirectory', name)) as FileSystemDirectoryEntry),
    async file(name) {
      const found = (await find('getFile', name)) as FileSystemFileEntry
      return new Promise<File>((resolve, reject) => found.file(resolve, reject))
    },
  }
}

class ListedFolder implements Folder {
  readonly files = new Map<string, BrowserFile>()
  readonly folders = new Map<string, ListedFolder>()

  async children(): ReturnType<Folder['children']> {
    return [...this.files.keys(), ...this.folders.keys()].map((name) => [name, this.folders.has(name)])
  }

  async folder(name: string): Promise<Folder | undefined> {
    return this.folders.get(name)
  }

  async file(name: string): Promise<BrowserFile | undefined> {
    return this.files.get(name)
  }
}

function listedFolder(files: readonly BrowserFile[]): Folder {
  const root = new ListedFolder()
  for (const file of files) {
    let folder = root
    // The path starts with the name of the chosen folder itself.
    for (const name of (file.webkitRelativePath ?? '').split('/').slice(1, -1)) {
      if (!folder.folders.has(name)) folder.folders.set(name, new ListedFolder())
      folder = folder.folders.get(name) as ListedFolder
    }
    folder.files.set(file.name, file)
  }
  return root
}
