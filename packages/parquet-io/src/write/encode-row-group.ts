import { type Batch, DeltaError } from '@siltlake/core/internal'
import { type Compression, loadCompressor } from '../codecs/index.ts'
import { arena } from './arena.ts'
import { encodeChunk, type EncodedChunk } from './encode-chunk.ts'
import type { ChunkMetadata } from './footer.ts'
import { forEachLeaf } from './levels.ts'
import { PageWriter } from './page-writer.ts'
import { schemaTree } from './schema-tree.ts'
import type { LeafSummary } from './statistics.ts'

/** The bytes of a row group and what a footer says of them, wherever they were encoded or read. */
export interface RowGroupBytes {
  readonly numRows: number
  readonly parts: Uint8Array[]
  readonly byteLength: number
  readonly chunks: ChunkMetadata[]
  /** The `signature` of its schema's tree. */
  readonly signature: string
}

/** Plain data that owns its buffers. */
export interface EncodedRowGroup extends RowGroupBytes {
  /** One for each Parquet leaf, in the schema's order. */
  readonly leaves: LeafSummary[]
}

/** Encodes a batch as one row group, on any thread. `batch.schema` decides which fields are required. */
export async function encodeRowGroup(batch: Batch, options: { compression: Compression }): Promise<EncodedRowGroup> {
  const { fields, signature } = schemaTree(batch.schema)
  if (batch.columns.length !== fields.length || batch.columns.some((column) => column.length !== batch.length)) {
    throw new DeltaError('SCHEMA_MISMATCH', `A batch must have ${fields.length} columns of ${batch.length} rows each`)
  }
  await arena.ready()
  const pages = new PageWriter(await loadCompressor(options.compression))
  const chunks: EncodedChunk[] = []
  fields.forEach((node, index) =>
    forEachLeaf(node, batch.columns[index], (leaf, column, levels) => {
      chunks.push(arena.scoped(() => encodeChunk(leaf, column, levels, pages)))
    }),
  )
  return {
    numRows: batch.length,
    parts: pages.finish(),
    byteLength: pages.size,
    chunks: chunks.map((chunk) => chunk.metadata),
    signature,
    leaves: chunks.map((chunk) => chunk.summary),
  }
}
