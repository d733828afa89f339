import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isJsonObject, type JsonObject, parseJson, stringifyJson } from '@siltlake/core/internal'
import { tempFolder } from './index.ts'

export const DAY = 86_400_000

/** The name of a log file: `logName(3)` is a commit's, `logName(3, 'crc')` its checksum's. */
export function logName(version: number, suffix = 'json'): string {
  return `${String(version).padStart(20, '0')}.${suffix}`
}

/** Lines of a commit, as another engine would write them. */
export const line = {
  protocol: (
    minReaderVersion = 1,
    minWriterVersion = 2,
    readerFeatures?: string[],
    writerFeatures?: string[],
  ): object => ({ protocol: { minReaderVersion, minWriterVersion, readerFeatures, writerFeatures } }),
  /** A column is a type's name, or members of its field such as `{ type, metadata }`. */
  metaData: (columns: Record<string, string | object> = { id: 'long' }, members: object = {}): object => {
    const fields = Object.entries(columns).map(([name, column]) => ({
      name,
      nullable: true,
      metadata: {},
      ...(typeof column === 'string' ? { type: column } : column),
    }))
    const schemaString = stringifyJson({ type: 'struct', fields })
    const format = { provider: 'parquet', options: {} }
    return { metaData: { id: 'by-hand', format, schemaString, partitionColumns: [], configuration: {}, ...members } }
  },
  add: (path: string, members: object = {}): object => ({
    add: { path, partitionValues: {}, size: 10, modificationTime: 1, dataChange: true, ...members },
  }),
  remove: (path: string, members: object = {}): object => ({
    remove: { path, deletionTimestamp: Date.now(), dataChange: true, ...members },
  }),
}

/** The `_delta_log` of a local table, written and inspected without Siltlake. */
export class HandLog {
  /** The table's folder. */
  readonly folder: string

  constructor(folder: string = tempFolder()) {
    this.folder = folder
  }

  path(name: string): string {
    return join(this.folder, '_delta_log', name)
  }

  /** Writes bytes, text, or lines of JSON. */
  put(name: string, content: Uint8Array | string | readonly object[]): this {
    const raw = typeof content === 'string' || content instanceof Uint8Array
    mkdirSync(dirname(this.path(name)), { recursive: true })
    writeFileSync(this.path(name), raw ? content : content.map((action) => `${stringifyJson(action)}\n`).join(''))
    return this
  }

  commit(version: number, ...actions: object[]): this {
    return this.put(logName(version), actions)
  }

  lines(name: string): JsonObject[] {
    const texts = readFileSync(this.path(name), 'utf8').trim().split('\n')
    return texts.map((text) => parseJson(text) as JsonObject)
  }

  /** The bodies of one kind of action in a commit. */
  actions(version: number, kind: string): JsonObject[] {
    const bodies = this.lines(logName(version)).map((action) => action[kind])
    return bodies.filter(isJsonObject)
  }

  names(subfolder = ''): string[] {
    return readdirSync(this.path(subfolder)).sort()
  }

  /** The versions that have a file whose name goes on with this suffix. */
  versions(suffix = 'json'): number[] {
    const matching = this.names().filter((name) => /^\d{20}\./.test(name) && name.startsWith(suffix, 21))
    return matching.map((name) => Number(name.slice(0, 20)))
  }

  setTime(name: string, millis: number): this {
    // Half a millisecond on, as seconds in a double can fall just short.
    utimesSync(this.path(name), (millis + 0.5) / 1000, (millis + 0.5) / 1000)
    return this
  }

  /** Makes the files of every version up to `last` so many days old. */
  age(last: number, days: number): this {
    const start = Date.now() - days * DAY
    for (const name of this.names()) {
      const version = Number(name.slice(0, 20))
      if (version <= last) this.setTime(name, start + version)
    }
    return this
  }

  delete(...names: string[]): this {
    for (const name of names) rmSync(this.path(name), { recursive: true })
    return this
  }
}
