import {
  type DataType,
  DeltaError,
  field,
  findField,
  formatType,
  hasCode,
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
import { type HiveFolder, hiveFolders, inferFolderType } from '@siltlake/write/internal'
import type { FolderFile } from './listing.ts'

/** The columns that every file's folders must name. A type is the declared one, the files' own, or inferred. */
export function partitionColumns(
  root: TableRoot,
  files: readonly FolderFile[],
  stored: StructType,
  declared: StructType | undefined,
): StructType {
  const names = declared?.fields.map(({ name }) => name) ?? hiveFolders(files[0].relative).map(([name]) => name)
  const values = names.map(() => new Set<string>())
  for (const file of files) {
    const folders = hiveFolders(file.relative)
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
    findField(declared ?? stored, name)?.type ?? inferFolderType([...values[index]])
  return structType(names.map((name, index) => field(name, typeOf(name, index))))
}

/** A file's partition, spelt as a write to the table would spell it. */
export function partitionValuesOf({ table, layout }: TableTransaction, file: FolderFile): PartitionValues {
  const path = table.root.display(file.path)
  const partitionValues = Object.fromEntries(hiveFolders(file.relative))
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
