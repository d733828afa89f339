import { getProperty } from '@siltlake/config/internal'
import {
  type Batch,
  type Bitmap,
  bitmapBytes,
  constantColumn,
  field,
  type Field,
  filterBatch,
  getBit,
  notBits,
  nullColumn,
  setBit,
  structType,
} from '@siltlake/core/internal'
import {
  type AddFile,
  type ChangeFile,
  DeletionVectorWriter,
  removalOf,
  type RemoveFile,
  supports,
  type TableTransaction,
} from '@siltlake/log/internal'
import { planQuery, readFiles, rowTrackingFields } from '@siltlake/scan/internal'
import { DataWriter } from '../files/data-writer.ts'
import { countHits, type FileEdit, isPartial, looseStats, union } from './file-edits.ts'

export type ChangeType = 'insert' | 'delete' | 'update_preimage' | 'update_postimage'

export interface RewriterOptions {
  readonly targetBytes: number
  /** False for a rewrite that only moves rows. */
  readonly dataChange?: boolean
  /** Write change files if the feed is on. Not needed when only whole files come and go, as readers derive those. */
  readonly changeFiles?: boolean
}

export interface RewriteMetrics {
  copiedRows: number
  removedRows: number
  deletionVectorsAdded: number
  deletionVectorsUpdated: number
  deletionVectorsRemoved: number
}

export interface Rewrite {
  /** New data files. */
  readonly added: readonly AddFile[]
  /** Files that come back with a larger deletion vector. */
  readonly masked: readonly AddFile[]
  readonly removed: readonly RemoveFile[]
  readonly changes: readonly ChangeFile[]
  readonly metrics: Readonly<RewriteMetrics>
}

/** Is given the rows that an edit takes out, with the table's columns and then the rewriter's `rowIdFields`. */
export type HitHandler = (rows: Batch, file: AddFile, positions: Int32Array) => Promise<void>

const CHANGE_TYPE = field('_change_type', { kind: 'string' })

/** Whether rows leave this table's files by deletion vector. */
export function masksRows({ table, layout }: TableTransaction): boolean {
  return (
    supports(layout.protocol, 'deletionVectors') &&
    getProperty(table.session, layout.properties, 'delta.enableDeletionVectors')
  )
}

/**
 * Takes rows out of a table's files and puts new ones in: by deletion vector where the table allows it, and otherwise by
 * copying the rows that stay. Row ids are kept and change files written. Calls must not overlap, and `close` must follow.
 */
export class FileRewriter {
  /** The hidden columns of row tracking; none when it is off. */
  readonly rowIdFields: readonly Field[]
  readonly recordsChanges: boolean
  readonly #txn: TableTransaction
  readonly #options: RewriterOptions
  readonly #vectors: DeletionVectorWriter | undefined
  readonly #writers = new Map<'new' | 'kept' | 'change', DataWriter>()
  readonly #added: AddFile[] = []
  readonly #changes: ChangeFile[] = []
  readonly #masked: AddFile[] = []
  readonly #removed: RemoveFile[] = []
  readonly #metrics: RewriteMetrics = {
    copiedRows: 0,
    removedRows: 0,
    deletionVectorsAdded: 0,
    deletionVectorsUpdated: 0,
    deletionVectorsRemoved: 0,
  }

  constructor(txn: TableTransaction, options: RewriterOptions) {
    const { table, layout } = txn
    this.#txn = txn
    this.#options = options
    this.rowIdFields = rowTrackingFields(layout)
    this.recordsChanges =
      Boolean(options.changeFiles) && getProperty(table.session, layout.properties, 'delta.enableChangeDataFeed')
    this.#vectors = masksRows(txn) ? new DeletionVectorWriter(table.root, (path) => txn.stage(path)) : undefined
  }

  /** Writes new rows, which have the table's columns alone. */
  async insert(rows: Batch): Promise<void> {
    await this.#writer('new').write(rows)
    await this.recordChanges(rows, 'insert')
  }

  /** Writes rows that were in the table, with their `rowIdFields`. An updated row's commit version is the new one. */
  async keep(rows: Batch, { updated }: { readonly updated: boolean }): Promise<void> {
    const version = updated ? this.rowIdFields.at(-1) : undefined
    await this.#writer('kept').write(
      version ? { ...rows, columns: rows.columns.with(-1, nullColumn(version.type, rows.length)) } : rows,
    )
  }

  async recordChanges({ length, columns }: Batch, type: ChangeType): Promise<void> {
    if (!this.recordsChanges) return
    const { fields } = this.#txn.layout.schema
    const labelled = [...columns.slice(0, fields.length), constantColumn(CHANGE_TYPE.type, type, length)]
    await this.#writer('change').write({ schema: structType([...fields, CHANGE_TYPE]), length, columns: labelled })
  }

  /** Takes rows out of files. Without `onHit` they are deleted, and a file is read only if something needs its rows. */
  async remove(edits: readonly FileEdit[], onHit?: HitHandler): Promise<void> {
    const { layout, options } = this.#txn
    const handler = onHit ?? (this.recordsChanges ? (rows: Batch) => this.recordChanges(rows, 'delete') : undefined)
    const copies = new Set<FileEdit>(this.#vectors ? [] : edits.filter(isPartial))
    const toRead = new Map(edits.filter((edit) => handler || copies.has(edit)).map((edit) => [edit.file, edit]))
    const rowsOf = (file: AddFile, total: number, deleted: Bitmap | null): Bitmap | null => {
      const edit = toRead.get(file) as FileEdit
      if (edit.rows && !copies.has(edit)) return edit.rows.hit
      const skipped = edit.rows && !handler ? union(edit.rows.hit, deleted) : deleted
      return skipped && notBits(skipped, total)
    }
    const query = planQuery(layout, { rowIds: true })
    const seen = new Set<AddFile>()
    for await (const read of readFiles(this.#txn.requireSnapshot(), query, toRead.keys(), {
      signal: options.signal,
      positions: true,
      rowsOf,
    })) {
      const {
        batch,
        source: { file },
        positions = new Int32Array(0),
      } = read
      const edit = toRead.get(file) as FileEdit
      options.onProgress?.({ phase: 'rewrite', unit: 'files', done: seen.add(file).size, total: toRead.size })
      if (!copies.has(edit)) await handler?.(batch, file, positions)
      else await this.#split(batch, positions, edit as Required<FileEdit>, handler)
    }
    for (const edit of edits) await this.#retire(edit)
  }

  /** Finishes the files that are being written. Needed before the transaction's schema changes. */
  async flush(): Promise<void> {
    for (const [role, writer] of this.#writers) {
      for (const file of await writer.finish()) {
        const { path, partitionValues, size } = file
        if (role === 'change') this.#changes.push({ kind: 'cdc', path, partitionValues, size, dataChange: false })
        else this.#added.push(file)
      }
    }
    await this.close()
  }

  async finish(): Promise<Rewrite> {
    await this.flush()
    await this.#vectors?.close(this.#txn.options.signal)
    return {
      added: this.#added,
      masked: this.#masked,
      removed: this.#removed,
      changes: this.#changes,
      metrics: this.#metrics,
    }
  }

  async close(): Promise<void> {
    for (const writer of this.#writers.values()) await writer.close()
    this.#writers.clear()
  }

  #writer(wanted: 'new' | 'kept' | 'change'): DataWriter {
    const role = wanted === 'kept' && this.rowIdFields.length === 0 ? 'new' : wanted
    let writer = this.#writers.get(role)
    if (!writer) {
      const extraFields = role === 'change' ? [CHANGE_TYPE] : role === 'kept' ? this.rowIdFields : []
      this.#writers.set(
        role,
        (writer = new DataWriter(this.#txn, {
          ...this.#options,
          kind: role === 'change' ? 'change' : 'data',
          extraFields,
        })),
      )
    }
    return writer
  }

  async #split(
    batch: Batch,
    positions: Int32Array,
    { file, rows }: Required<FileEdit>,
    handler: HitHandler | undefined,
  ): Promise<void> {
    const hit = new Uint8Array(bitmapBytes(batch.length))
    if (handler) for (let row = 0; row < batch.length; row++) if (getBit(rows.hit, positions[row])) setBit(hit, row)
    const staying = filterBatch(batch, notBits(hit, batch.length))
    this.#metrics.copiedRows += staying.length
    if (staying.length < batch.length)
      await handler?.(
        filterBatch(batch, hit),
        file,
        positions.filter((_, row) => getBit(hit, row)),
      )
    await this.keep(staying, { updated: false })
  }

  async #retire(edit: FileEdit): Promise<void> {
    const { file } = edit
    const { dataChange = true } = this.#options
    const metrics = this.#metrics
    this.#removed.push(removalOf(file, dataChange))
    metrics.removedRows += await countHits(this.#txn, edit)
    if (!this.#vectors || !isPartial(edit)) {
      if (file.deletionVector) metrics.deletionVectorsRemoved++
      return
    }
    const { hit, deleted, total } = edit.rows
    const deletionVector = await this.#vectors.add(union(hit, deleted), total, this.#txn.options.signal)
    this.#masked.push({ ...file, dataChange, deletionVector, stats: looseStats(file, total) })
    metrics[file.deletionVector ? 'deletionVectorsUpdated' : 'deletionVectorsAdded']++
  }
}
