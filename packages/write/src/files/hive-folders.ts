// Folders of data files as Hive, Hadoop and Spark lay them out.
import { type DataType, parseDate } from '@siltlake/core/internal'
import { NULL_FOLDER } from './file-names.ts'

/** Logs that say which of the files beside them count. Taking them all would repeat rows or bring deleted ones back. */
export const FOREIGN_LOGS = new Map([
  ['_delta_log', 'another Delta table'],
  ['_spark_metadata', 'the output of a Spark stream'],
  ['.hoodie', 'a Hudi table'],
])

export type HiveFolder = readonly [name: string, value: string | null]

/** The `name=value` folders on the way to a file. */
export function hiveFolders(relative: string): HiveFolder[] {
  return relative
    .split('/')
    .slice(0, -1)
    .flatMap((folder): HiveFolder[] => {
      const at = folder.indexOf('=')
      if (at < 1) return []
      const value = folder.slice(at + 1)
      return [[unescaped(folder.slice(0, at)), value === NULL_FOLDER || value === '' ? null : unescaped(value)]]
    })
}

/** Arrow's writers escape the bytes of UTF-8, and Hive single characters. A `%` that starts no escape stays. */
function unescaped(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run)
    } catch {
      return run.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    }
  })
}

/** Only a type that spells every value as its folder does, so that codes such as `007` stay text. */
export function inferFolderType(values: readonly string[]): DataType {
  const fit = (bits: number) => (text: string) =>
    /^(0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text)
  const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && parseDate(text) !== undefined
  if (values.length === 0) return { kind: 'string' }
  if (values.every(fit(32))) return { kind: 'integer' }
  if (values.every(fit(64))) return { kind: 'long' }
  return { kind: values.every(isDate) ? 'date' : 'string' }
}

/** Hadoop's rule, with the marks that its tools leave for a folder and for a copy under way. */
export function isHidden(name: string, kind: 'file' | 'folder'): boolean {
  const isPartition = kind === 'folder' && name.includes('=')
  return name.startsWith('.') || (name.startsWith('_') && !isPartition) || /(_\$folder\$|\._COPYING_)$/.test(name)
}
