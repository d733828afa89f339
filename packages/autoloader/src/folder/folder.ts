import { mapAll, mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, quote } from '@siltlake/core/internal'
import type { FileInfo, Store } from '@siltlake/storage'
import { baseName, displayPlace, joinPath, normalizePath, remoteOf, resolveLocation } from '@siltlake/storage/internal'
import { FOREIGN_LOGS, isHidden } from '@siltlake/write/internal'
import type { Notices } from '../notices.ts'
import { invalid, type LoaderOptions } from '../options.ts'
import { type Matcher, matcherOf, pathMatcher, splitLocation } from './globs.ts'

/** A file as it was when it was listed. */
export interface FoundFile {
  /** Its absolute path or URL, by which it is known. */
  readonly name: string
  /** Its path in the folder. */
  readonly relative: string
  readonly path: string
  readonly size: number
  readonly modifiedAt: number
  readonly tag: string
}

export const CALLS_AT_ONCE = 16
const PAGE_FILES = 4096
/** Symbolic links can make a tree endless. */
const MAX_DEPTH = 32
/** Files that are not finished, as browsers and upload tools name them, and files that describe the data. */
const IGNORED_ENDINGS = new Set('tmp temp part partial filepart crdownload md crc md5 sha1 sha256'.split(' '))
const IGNORED_NAMES = /^(~\$|(readme|readme\.txt|thumbs\.db|desktop\.ini)$)/i

function isData(name: string): boolean {
  const dot = name.lastIndexOf('.')
  return (
    !isHidden(name, 'file') &&
    !IGNORED_NAMES.test(name) &&
    !(dot > 0 && IGNORED_ENDINGS.has(name.slice(dot + 1).toLowerCase()))
  )
}

/** The folder, or single file, that a loader reads. */
export class SourceFolder {
  readonly store: Store
  readonly location: string
  readonly #path: string
  readonly #storeName: string
  readonly #matchers: readonly Matcher[]
  readonly #excluded: readonly string[]
  readonly #options: LoaderOptions
  readonly #notices: Notices

  /** `excluded` are the locations of the loader's own table and checkpoint. */
  constructor(location: string, excluded: readonly string[], options: LoaderOptions, notices: Notices) {
    if (typeof location !== 'string') invalid('The folder must be a path or a URL')
    const { folder, matches } = splitLocation(location)
    const place = resolveLocation(folder, options.storage)
    this.store = place.store
    this.location = displayPlace(place)
    this.#path = place.path
    this.#storeName = displayPlace({ store: place.store, path: '' })
    const { glob, pattern } = options
    this.#matchers = [
      matches ?? [],
      glob === undefined ? [] : matcherOf('glob', glob),
      pattern === undefined ? [] : pathMatcher(pattern),
    ].flat()
    this.#excluded = excluded
    this.#options = options
    this.#notices = notices
    if (excluded.includes(this.location))
      invalid(`${this.location} cannot be both the folder to load and its table or checkpoint`)
  }

  /** The files that match, nearly in order of path. */
  async *pages(): AsyncGenerator<FoundFile[]> {
    const { files, signal } = this.#options
    if (files) return yield await mapAll(new Set(files.map(normalizePath)), CALLS_AT_ONCE, (file) => this.#named(file))
    const single = this.#path === '' ? undefined : await this.store.stat(this.#path, { signal })
    // An object store may have an empty object in the name of a folder.
    if (single && single.size > 0) yield [this.#found(single)].filter(({ relative }) => this.#matches(relative))
    else yield* this.#walk(this.#path, 0)
  }

  /** A file as it is now; undefined if it is gone. */
  async current({ path }: Pick<FoundFile, 'path'>): Promise<FoundFile | undefined> {
    const info = await this.store.stat(path, { signal: this.#options.signal })
    return info && this.#found(info)
  }

  /** The file of this name, if it is one that this folder's listing would give. */
  async find(name: string): Promise<FoundFile | undefined> {
    const prefix = this.#storeName + joinPath(this.#path, '')
    const relative = name.slice(prefix.length)
    if (!name.startsWith(prefix) || this.#options.files || !this.#matches(relative)) return undefined
    return this.current({ path: joinPath(this.#path, relative) })
  }

  async #named(relative: string): Promise<FoundFile> {
    const found = await this.current({ path: joinPath(this.#path, relative) })
    if (found) return found
    throw new DeltaError('FILE_NOT_FOUND', `There is no file ${quote(relative)} in ${this.location}`, {
      path: relative,
    })
  }

  async *#walk(folder: string, depth: number): AsyncGenerator<FoundFile[], undefined> {
    if (depth > MAX_DEPTH) {
      const message = `The folders of ${this.location} nest more than ${MAX_DEPTH} deep`
      throw new DeltaError('LIMIT_EXCEEDED', message, { path: this.#storeName + folder })
    }
    const inner: string[] = []
    let page: FoundFile[] = []
    const onBadName = (path: string): void => this.#notices.badName(this.#storeName + path)
    for await (const entry of this.store.list(folder, { signal: this.#options.signal, onBadName })) {
      const name = baseName(entry.path)
      if (entry.kind === 'folder') {
        this.#checkNotALog(folder, name)
        if (!isHidden(name, 'folder') && !this.#excluded.includes(this.#storeName + entry.path)) inner.push(entry.path)
      } else if (isData(name)) {
        const file = this.#found(entry)
        if (!this.#matches(file.relative) || page.push(file) < PAGE_FILES) continue
        yield page
        page = []
      }
    }
    if (page.length > 0) yield page
    const start = async (path: string): Promise<[IteratorResult<FoundFile[]>, AsyncGenerator<FoundFile[]>]> => {
      const pages = this.#walk(path, depth + 1)
      return [await pages.next(), pages]
    }
    // Each level that reads ahead multiplies the pages that wait.
    for await (const [first, rest] of mapOrdered(inner, start, { concurrency: Math.max(1, CALLS_AT_ONCE >> depth) })) {
      if (!first.done) yield first.value
      yield* rest
    }
  }

  #checkNotALog(folder: string, name: string): void {
    const owner = FOREIGN_LOGS.get(name)
    if (!owner) return
    const path = this.#storeName + folder
    const message = `Cannot load ${this.location}: ${path} is ${owner}, and only its ${name} knows which files count`
    throw new DeltaError('INVALID_INPUT', message, { path })
  }

  #matches(relative: string): boolean {
    return this.#matchers.every((matches) => matches(relative))
  }

  #found({ path, size, modifiedAt, tag }: FileInfo): FoundFile {
    const relative = path === this.#path ? baseName(path) : path.slice(this.#path.length && this.#path.length + 1)
    // A service's listing may give milliseconds where its headers give seconds.
    const time = remoteOf(this.store) ? Math.floor(modifiedAt / 1000) * 1000 : Math.floor(modifiedAt)
    return { name: this.#storeName + path, relative, path, size, modifiedAt: time, tag }
  }
}
