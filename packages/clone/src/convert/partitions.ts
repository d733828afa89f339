import {
  type DataType,
  DeltaError,
  field,
  findField,
  formatType,
  hasCode,
  parseDate,
  quote,
  sameName,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import {
  formatPartitionValue,
  partitionScalar,
  type PartitionValues,
  type TableRoot,
  type TableTransaction,
} from '@siltlake/log/internal'
import { NULL_FOLDER } from '@siltlake/write/internal'
import type { FolderFile } from './listing.ts'

type HiveFolder = readonly [name: string, value: string | null]

/** The `name=value` folders on the way to a file. */
function hiveFolders({ relative }: FolderFile): HiveFolder[] {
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

/** The columns that every file's folders must name. A type is the declared one, the files' own, or inferred. */
export function partitionColumns(
  root: TableRoot,
  files: readonly FolderFile[],
  stored: StructType,
  declared: StructType | undefined,
): StructType {
  const names = declared?.fields.map(({ name }) => name) ?? hiveFolders(files[0]).map(([name]) => name)
  const values = names.map(() => new Set<string>())
  for (const file of files) {
    const folders = hiveFolders(file)
    const found = names.map((name) => folders.find(([other]) => sameName(name, other)))
    if (folders.length !== names.length || found.includes(undefined)) {
      const path = root.display(file.path)
      const expected = `${declared ? 'partitionBy has' : `${files[0].relative} has`} (${names.join(', ')})`
      const message = `${path} has the partition folders (${folders.map(([name]) => name).join(', ')}), and ${expected}`
      throw new DeltaError('SCHEMA_MISMATCH', message, { table: root.location, path })
    }
    found.forEach((folder, index) => folder?.[1] && values[index].add(folder[1]))
  }
  const typeOf = (name: string, index: number): DataType =>
    findField(declared ?? stored, name)?.type ?? inferType([...values[index]])
  return structType(names.map((name, index) => field(name, typeOf(name, index))))
}

/** Only a type that spells every value as its folder does, so that codes such as `007` stay text. */
function inferType(values: readonly string[]): DataType {
  const fit = (bits: number) => (text: string) =>
    /^(0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text)
  const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && parseDate(text) !== undefined
  if (values.length === 0) return { kind: 'string' }
  if (values.every(fit(32))) return { kind: 'integer' }
  if (values.every(fit(64))) return { kind: 'long' }
  return { kind: values.every(isDate) ? 'date' : 'string' }
}

/** A file's partition, spelt as a write to the table would spell it. */
export function partitionValuesOf({ table, layout }: TableTransaction, file: FolderFile): PartitionValues {
  const path = table.root.display(file.path)
  const partitionValues = Object.fromEntries(hiveFolders(file))
  const entries = layout.partitionFields.map((column): HiveFolder => {
    try {
      return [column.name, formatPartitionValue(column, partitionScalar(layout, column, { path, partitionValues }))]
    } catch (error) {
      if (!hasCode(error, 'CORRUPT_LOG')) throw error
      const { value = '' } = error
      const message = `The folder of ${path} gives ${quote(column.name)} the value ${quote(value)}, which is not a ${formatType(column.type)}`
      throw new DeltaError('INVALID_VALUE', message, { path, column: column.name, value })
    }
  })
  return Object.fromEntries(entries)
}
