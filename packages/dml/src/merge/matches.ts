import { Spool } from '@siltlake/compute/internal'
import {
  type Batch,
  type Bitmap,
  bitmapBytes,
  concatBatches,
  field,
  fieldIndex,
  makeColumn,
  setPositions,
  sliceBits,
  structType,
  type StructType,
  takeBatch,
} from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log'
import type { OpenFile } from '@siltlake/scan/internal'
import type { FileEdit } from '@siltlake/write/internal'

/** What a merge has found in one file. */
export interface TargetFile extends Required<FileEdit> {
  readonly matched: Bitmap
  /** Its position in `Matches.files`. */
  readonly id: number
  readonly firstBucket: number
}

/** Some rows of a file, in order. */
export interface TargetRows {
  readonly file: TargetFile
  readonly batch: Batch
  readonly positions: Int32Array
}

/** Source rows are filed by stretches of 2^16 target rows, and one stretch is in memory at a time. */
const STRETCH_BITS = 16
const IN_STRETCH = 2 ** STRETCH_BITS - 1
const POSITION = field('position', { kind: 'integer' })

export function project({ schema, length, columns }: Batch, names: readonly string[]): Batch {
  const indices = names.map((name) => fieldIndex(schema, name))
  return {
    schema: structType(indices.map((at) => schema.fields[at])),
    length,
    columns: indices.map((at) => columns[at]),
  }
}

/** The source row that matched each target row. A join finds them in any order, and they are read back in the target's. */
export class Matches {
  readonly files: TargetFile[] = []
  readonly #byFile = new Map<AddFile, TargetFile>()
  /** The source columns that are kept. */
  readonly #schema: StructType
  readonly #spool: Spool
  readonly #rowAt = new Int32Array(IN_STRETCH + 1)
  #buckets = 0
  #loaded: { bucket: number; rows: Batch } | undefined

  constructor(schema: StructType) {
    this.#schema = schema
    this.#spool = new Spool(structType([...schema.fields, POSITION]))
  }

  of(file: AddFile): TargetFile | undefined {
    return this.#byFile.get(file)
  }

  open({ file, deleted, parquet: { numRows: total } }: OpenFile<AddFile>): TargetFile {
    let target = this.#byFile.get(file)
    if (target) return target
    const [hit, matched] = [new Uint8Array(bitmapBytes(total)), new Uint8Array(bitmapBytes(total))]
    target = { file, rows: { total, deleted, hit }, matched, id: this.files.length, firstBucket: this.#buckets }
    this.#buckets += (total >>> STRETCH_BITS) + 1
    this.files.push(target)
    this.#byFile.set(file, target)
    return target
  }

  /** Files row `sourceRows[i]` of `source` under the target row at `positions[i]` of the file `fileIds[i]`. */
  async add(fileIds: Int32Array, positions: Int32Array, source: Batch, sourceRows: Int32Array): Promise<void> {
    if (this.#schema.fields.length === 0) return
    const needed = project(
      source,
      this.#schema.fields.map(({ name }) => name),
    )
    for (const [start, end] of stretches(positions, fileIds)) {
      const { length, columns } = takeBatch(needed, sourceRows.subarray(start, end))
      const where = makeColumn(POSITION.type, length, { values: positions.slice(start, end) })
      const bucket = this.files[fileIds[start]].firstBucket + (positions[start] >>> STRETCH_BITS)
      await this.#spool.add({ schema: this.#spool.schema, length, columns: [...columns, where] }, bucket)
    }
  }

  /** The matched target rows, with none of their columns. */
  *matchedRows(): Generator<TargetRows> {
    for (const file of this.files) {
      for (let start = 0; start < file.rows.total; start += IN_STRETCH + 1) {
        const end = Math.min(file.rows.total, start + IN_STRETCH + 1)
        const positions = setPositions(sliceBits(file.matched, start, end), end - start).map((row) => start + row)
        const { length } = positions
        if (length > 0) yield { file, batch: { schema: structType([]), length, columns: [] }, positions }
      }
    }
  }

  /** The source rows of some matched rows of a file, whose positions ascend. */
  async sourceRows({ firstBucket }: TargetFile, positions: Int32Array): Promise<Batch> {
    if (this.#schema.fields.length === 0) return { schema: this.#schema, length: positions.length, columns: [] }
    const parts: Batch[] = []
    for (const [start, end] of stretches(positions)) {
      const rows = await this.#load(firstBucket + (positions[start] >>> STRETCH_BITS))
      const indices = positions.subarray(start, end).map((position) => this.#rowAt[position & IN_STRETCH])
      parts.push(takeBatch(rows, indices))
    }
    return concatBatches(parts)
  }

  close(): Promise<void> {
    return this.#spool.close()
  }

  async #load(bucket: number): Promise<Batch> {
    if (this.#loaded?.bucket === bucket) return this.#loaded.rows
    const parts: Batch[] = []
    for await (const part of this.#spool.batches(bucket)) parts.push(part)
    const { length, columns } = concatBatches(parts)
    const positions = columns[columns.length - 1].values as Int32Array
    for (let row = 0; row < length; row++) this.#rowAt[positions[row] & IN_STRETCH] = row
    this.#loaded = { bucket, rows: { schema: this.#schema, length, columns: columns.slice(0, -1) } }
    return this.#loaded.rows
  }
}

/** The runs of neighbours that lie in one stretch of one file. */
function stretches(positions: Int32Array, fileIds?: Int32Array): [start: number, end: number][] {
  const runs: [number, number][] = []
  for (let start = 0, end = 1; start < positions.length; end++) {
    const goesOn =
      end < positions.length &&
      positions[end] >>> STRETCH_BITS === positions[start] >>> STRETCH_BITS &&
      (!fileIds || fileIds[end] === fileIds[start])
    if (goesOn) continue
    runs.push([start, end])
    start = end
  }
  return runs
}
