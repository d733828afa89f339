import { type Batch, batchBytes, concatBatches, type StructType } from '@siltlake/core/internal'
import { fetchRowGroup, openParquet, type PlanOptions, planRead, rowGroupSize } from '@siltlake/parquet-io/internal'
import { type Constant, type ReadInput, rowDefaultsOf, type RowOrigin, run as readRowGroup } from './read-task.ts'

export interface WholeFile {
  readonly name: string
  /** As the log has it. */
  readonly size: number
  readonly bytes: Uint8Array
  readonly constants: readonly Constant[]
  /** Set if row ids are wanted. */
  readonly origin: RowOrigin | undefined
}

export interface SmallFilesInput {
  readonly files: readonly WholeFile[]
  readonly fileSchema: StructType
  readonly planOptions: PlanOptions
  readonly query: Pick<ReadInput, 'dataSchema' | 'predicate' | 'keep' | 'output' | 'outputSchema'>
  /** Reading stops before a file that would take the rows past this size. */
  readonly mostBytes: number
}

/** The rows of the first `numFiles` files, as one batch. */
export async function run(input: SmallFilesInput): Promise<{ batch: Batch | undefined; numFiles: number }> {
  const batches: Batch[] = []
  let [numFiles, size] = [0, 0]
  for (const { name, size: fileSize, bytes, constants, origin } of input.files) {
    const parquet = await openParquet({ name, size: fileSize, read: async (start, end) => bytes.subarray(start, end) })
    const plan = planRead(parquet, input.fileSchema, input.planOptions)
    const expected = parquet.rowGroups.reduce((sum, _, index) => sum + rowGroupSize(parquet, plan, index).decoded, size)
    if (expected > input.mostBytes) break
    for (const [index, { firstRow, numRows }] of parquet.rowGroups.entries()) {
      if (numRows === 0) continue
      const { batch } = await readRowGroup({
        ...input.query,
        parts: { decoded: [], fetched: await fetchRowGroup(parquet, plan, index) },
        constants,
        rowDefaults: origin && rowDefaultsOf(origin, firstRow),
        live: null,
        wantsPositions: false,
      })
      batches.push(batch)
      size += batchBytes(batch)
    }
    numFiles++
  }
  return { batch: batches.length > 0 ? concatBatches(batches) : undefined, numFiles }
}
