// The hidden column `_metadata`, which says where each row of a table comes from.
import {
  type Batch,
  type Column,
  constantColumn,
  field,
  sliceBatch,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import type { AddFile, TableSnapshot } from '@siltlake/log/internal'
import { type FileBatch, rowTrackingFields } from '@siltlake/scan/internal'

const [LONG, STRING] = [{ kind: 'long' }, { kind: 'string' }] as const
/** Each row gets a copy of its file's path. */
const MOST_ROWS = 2 ** 14

/** A restricted query learns of no file. */
export function metadataType({ layout }: TableSnapshot, restricted: boolean): StructType {
  const ofFile = [
    field('file_path', STRING),
    field('file_name', STRING),
    field('file_size', LONG),
    field('row_index', LONG),
  ]
  const ofRow = [field('row_id', LONG), field('row_commit_version', LONG)]
  return structType([...(restricted ? [] : ofFile), ...(rowTrackingFields(layout).length > 0 ? ofRow : [])])
}

/** Takes rows that were read with their positions and ids. Gives their first `width` columns, then `_metadata`. */
export function* withMetadata(
  { source: { file }, batch, positions }: FileBatch<AddFile>,
  width: number,
  type: StructType,
  { table: { root } }: TableSnapshot,
): Generator<Batch> {
  const path = root.resolve(file.path)
  for (let start = 0; start < batch.length; start += MOST_ROWS) {
    const end = Math.min(batch.length, start + MOST_ROWS)
    const { columns, length } = sliceBatch(batch, start, end)
    const size = constantColumn(LONG, BigInt(file.size), length)
    const members: Record<string, Column> = {
      file_path: constantColumn(STRING, root.display(path), length),
      file_name: constantColumn(STRING, path.slice(path.lastIndexOf('/') + 1), length),
      file_size: size,
      row_index: { ...size, values: BigInt64Array.from((positions as Int32Array).subarray(start, end), BigInt) },
      row_id: columns[width],
      row_commit_version: columns[width + 1],
    }
    const metadata = {
      ...constantColumn(structType([]), [], length),
      type,
      children: type.fields.map(({ name }) => members[name]),
    }
    const fields = [...batch.schema.fields.slice(0, width), field('_metadata', type)]
    yield { schema: structType(fields), length, columns: [...columns.slice(0, width), metadata] }
  }
}
