import { type Batch, type Column, fullBitmap, structType } from '@siltlake/core/internal'
import type { TableTransaction } from '@siltlake/log/internal'
import {
  FileRewriter,
  Identities,
  type OmittedRows,
  type Rewrite,
  RowRules,
  targetBytesOf,
} from '@siltlake/write/internal'
import { type Clause, isGenerated, omittedRows, targetColumn } from './clause.ts'
import { newValues } from './new-values.ts'
import { targetOf } from './scope.ts'

/** Writes what clauses make of rows. Taking the old rows out of their files is left to the caller. */
export class RowWriter {
  readonly files: FileRewriter
  readonly identities = new Identities()
  readonly #txn: TableTransaction
  #rules: RowRules | undefined

  constructor(txn: TableTransaction, files: FileRewriter) {
    this.#txn = txn
    this.files = files
  }

  /** `rows` are joined ones. They need the whole target row where the feed or row tracking is on. */
  async apply({ action, values }: Clause, rows: Batch): Promise<void> {
    const { files } = this
    if (action === 'delete') return files.recordChanges(targetOf(rows), 'delete')
    const existing = action === 'update'
    const { fields } = this.#txn.layout.schema
    const hidden = existing ? files.rowIdFields : []
    const columns = [
      ...fields.map((field, index) => newValues(values[index], field.type, targetColumn(rows, field), rows)),
      ...hidden.map((field) => targetColumn(rows, field) as Column),
    ]
    const omitted: OmittedRows = (field) => {
      const value = values[fields.indexOf(field)]
      if (value) return omittedRows(value, rows)
      return !existing || isGenerated(field) ? fullBitmap(rows.length) : null
    }
    // A delete must work even where this version cannot evaluate a table's constraints.
    this.#rules ??= new RowRules(this.#txn, this.identities)
    const batch = { schema: structType([...fields, ...hidden]), length: rows.length, columns }
    const result = this.#rules.apply(batch, { omitted, existing })
    if (!existing) return files.insert(result)
    await files.recordChanges(targetOf(rows), 'update_preimage')
    await files.recordChanges(result, 'update_postimage')
    await files.keep(result, { updated: true })
  }
}

/** Gives the files that `work` comes to. */
export async function withRowWriter(
  txn: TableTransaction,
  changeFiles: boolean,
  work: (writer: RowWriter) => Promise<void>,
): Promise<Rewrite> {
  const writer = new RowWriter(txn, new FileRewriter(txn, { targetBytes: await targetBytesOf(txn), changeFiles }))
  try {
    await work(writer)
    const rewrite = await writer.files.finish()
    writer.identities.record(txn)
    return rewrite
  } finally {
    await writer.files.close()
  }
}
