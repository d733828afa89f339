import {
  decodeUtf8,
  DeltaError,
  encodeUtf8,
  hasCode,
  isJsonObject,
  parseJson,
  stringifyJson,
} from '@siltlake/core/internal'
import { ICEBERG_FOLDER, type TableRoot } from '@siltlake/log/internal'
import type { FileInfo } from '@siltlake/storage'
import { baseName } from '@siltlake/storage/internal'
import { fromAvro } from './avro.ts'
import { LAYOUT_KEY, LAYOUT_VERSION, type TableMetadata } from './table-metadata.ts'

const HINT = 'version-hint.text'

/** The number in the name of a metadata file; undefined for any other file. */
export function metadataNumber(path: string): number | undefined {
  const digits = /^v([1-9]\d{0,14})\.metadata\.json$/.exec(baseName(path))?.[1]
  return digits === undefined ? undefined : Number(digits)
}

/** The number of the metadata file that a manifest, manifest list or Puffin file was written for. */
export function ownerNumber(path: string): number | undefined {
  const digits = /^silt-(\d+)-[\da-f-]{36}\.(?:avro|list\.avro|puffin)$/.exec(baseName(path))?.[1]
  return digits === undefined ? undefined : Number(digits)
}

export function newStem(owner: number): string {
  return `silt-${owner}-${crypto.randomUUID()}`
}

/**
 * A table's `metadata` folder, laid out as Iceberg's file system catalog has it: `v1.metadata.json` and so on with no
 * gap, each created at most once, and a hint of the newest number. Files are found by the last part of a location, so
 * what a manifest says never leads out of the folder.
 */
export class MetadataFolder {
  readonly root: TableRoot
  readonly signal: AbortSignal | undefined

  constructor(root: TableRoot, signal: AbortSignal | undefined) {
    this.root = root
    this.signal = signal
  }

  path(location: string): string {
    return this.root.child(`${ICEBERG_FOLDER}/${baseName(location)}`)
  }

  location(name: string): string {
    return this.root.display(this.path(name))
  }

  metadataLocation(number: number): string {
    return this.location(`v${number}.metadata.json`)
  }

  read(location: string): Promise<Uint8Array> {
    return this.root.store.read(this.path(location), { signal: this.signal })
  }

  async readAvro<Item>(location: string): Promise<Item[]> {
    return fromAvro(await this.read(location), location)
  }

  put(name: string, bytes: Uint8Array): Promise<FileInfo> {
    return this.root.store.put(this.path(name), bytes, { signal: this.signal })
  }

  async *files(): AsyncGenerator<FileInfo> {
    for await (const entry of this.root.store.list(this.root.child(ICEBERG_FOLDER), { signal: this.signal }))
      if (entry.kind === 'file') yield entry
  }

  /** The number of the newest metadata file; 0 if there is none. */
  async newest(): Promise<number> {
    const hinted = Number(await this.read(HINT).then(decodeUtf8, unlessMissing))
    if (Number.isSafeInteger(hinted) && (await this.#has(hinted))) return this.#lastFrom(hinted)
    let newest = 0
    for await (const { path } of this.files()) newest = Math.max(newest, metadataNumber(path) ?? 0)
    return newest
  }

  /** Undefined if the file is gone or damaged. */
  async readMetadata(number: number): Promise<TableMetadata | undefined> {
    const path = this.metadataLocation(number)
    const json = await this.read(path).then(parseUnlessDamaged, unlessMissing)
    if (!isJsonObject(json)) return undefined
    const layout = isJsonObject(json.properties) ? json.properties[LAYOUT_KEY] : undefined
    if (layout === LAYOUT_VERSION) return json as unknown as TableMetadata
    const writer = layout === undefined ? 'another engine' : 'a newer Siltlake'
    const message = `${path} is Iceberg metadata that ${writer} wrote, so it is left as it is. Only Delta writers may change this table`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { path, feature: 'iceberg' })
  }

  /** Says whether this writer got the number. */
  async create(number: number, metadata: TableMetadata): Promise<boolean> {
    // A number is free again once its file has expired, which the one before it does first.
    if (number > 1 && !(await this.#has(number - 1))) return false
    const [path, text] = [this.path(this.metadataLocation(number)), stringifyJson(metadata)]
    if (await this.root.create(path, encodeUtf8(text))) return true
    // A store that retries on its own may report this very file as the one that was there first.
    return decodeUtf8(await this.root.store.read(path)) === text
  }

  /** Points the hint at the newest file. A slower writer's hint may land last, so each looks again after its own. */
  async hint(number: number): Promise<void> {
    for (let hinted = 0, newest = number; newest > hinted; newest = await this.#lastFrom(newest))
      await this.put(HINT, encodeUtf8(String((hinted = newest))))
  }

  async #lastFrom(number: number): Promise<number> {
    while (await this.#has(number + 1)) number++
    return number
  }

  async #has(number: number): Promise<boolean> {
    return (await this.root.store.stat(this.path(this.metadataLocation(number)), { signal: this.signal })) !== undefined
  }
}

function unlessMissing(error: unknown): undefined {
  if (hasCode(error, 'FILE_NOT_FOUND')) return undefined
  throw error
}

function parseUnlessDamaged(bytes: Uint8Array): unknown {
  try {
    return parseJson(decodeUtf8(bytes))
  } catch {
    return undefined
  }
}
