import {
  type Batch,
  castBatchExactly,
  constantColumn,
  field,
  schema,
  structType,
  type StructType,
  types,
} from '@siltlake/core/internal'
import { bindSelect, evaluate } from '@siltlake/expr/internal'
import { baseName } from '@siltlake/storage/internal'
import type { FoundFile } from '../folder/folder.ts'
import type { Select } from '../options.ts'

export interface Selection {
  readonly schema: StructType
  apply(batch: Batch, file: FoundFile): Batch
}

const METADATA = schema({
  file_path: types.string,
  file_name: types.string,
  file_size: types.long,
  file_modification_time: types.timestamp,
})

/** Binds a select list over the files' columns and `_metadata`, which a bare `*` leaves out. */
export function selectionOf({ items, params }: Select, columns: StructType): Selection {
  const input = structType([...columns.fields, field('_metadata', METADATA)])
  const bound = items.flatMap((item) => bindSelect([item], item.expr.kind === 'star' ? columns : input, { params }))
  const output = structType(bound.map(({ name, expr }) => field(name, expr.type)))
  return {
    schema: output,
    apply(batch, { name, size, modifiedAt }) {
      const { length, columns: own } = castBatchExactly(batch, columns)
      const metadata = constantColumn(
        METADATA,
        [name, baseName(name), BigInt(size), BigInt(modifiedAt) * 1000n],
        length,
      )
      const rows = { schema: input, length, columns: [...own, metadata] }
      return { schema: output, length, columns: bound.map(({ expr }) => evaluate(expr, rows)) }
    },
  }
}
