import {
  type Batch,
  type Column,
  DeltaError,
  emptyBatch,
  layoutOf,
  makeColumn,
  nullColumn,
  nullCount,
  optionsOf,
  type StructType,
} from '@siltlake/core/internal'
import { readPart, unshredColumn } from '@siltlake/variant/internal'
import { type Decompress, loadDecompressor } from '../codecs/decompress.ts'
import { Codec, nameOf } from '../format.ts'
import { ChunkDecoder } from './chunk.ts'
import { convertValues } from './convert.ts'
import { blame, corrupt, Fault, unsupported } from './faults.ts'
import type { FetchedChunk, FetchedRowGroup } from './fetch.ts'
import type { ChunkLevels } from './levels.ts'
import type { ColumnPlan, GroupPlan, LeafPlan } from './plan.ts'
import type { VariantPlan } from './plan-variant.ts'
import { type Scratch, withScratch } from './scratch.ts'

/** A column, and the levels of the last leaf that was read for it. They last until the next leaf is read. */
interface Decoded {
  readonly column: Column
  readonly levels: ChunkLevels
}

/** The rows of a row group in the plan's schema, in buffers of their own. Runs on any thread. */
export async function decodeRowGroup(fetched: FetchedRowGroup): Promise<Batch> {
  const { plan, numRows, chunks } = fetched
  if (numRows === 0) return emptyBatch(plan.schema)
  const codecs = new Map<number, Decompress | undefined>()
  for (const { codec } of chunks) if (!codecs.has(codec)) codecs.set(codec, await loadDecompressor(codec))
  return withScratch((scratch) => {
    const decoder = new RowGroupDecoder(fetched, codecs, scratch)
    const read = plan.columns.map((column) => decoder.decode(column)?.column)
    const columns = blame(plan.path, undefined, () => complete(plan.columns, read, numRows))
    return { schema: plan.schema, length: numRows, columns }
  })
}

class RowGroupDecoder {
  readonly #fetched: FetchedRowGroup
  readonly #chunks: ReadonlyMap<number, FetchedChunk>
  readonly #codecs: ReadonlyMap<number, Decompress | undefined>
  readonly #scratch: Scratch

  constructor(fetched: FetchedRowGroup, codecs: ReadonlyMap<number, Decompress | undefined>, scratch: Scratch) {
    this.#fetched = fetched
    this.#chunks = new Map(fetched.chunks.map((chunk) => [chunk.index, chunk]))
    this.#codecs = codecs
    this.#scratch = scratch
  }

  /** Undefined for a column that the file lacks. */
  decode(plan: ColumnPlan): Decoded | undefined {
    if (plan.kind === 'null') return undefined
    return blame(this.#fetched.plan.path, plan.column, () =>
      plan.kind === 'leaf' ? this.#leaf(plan) : plan.kind === 'group' ? this.#group(plan) : this.#variant(plan),
    )
  }

  #variant({ type, paths, ...plan }: VariantPlan): Decoded {
    let last = this.#group(plan.stored)
    const stored = last.column
    let keys: Column | undefined
    const metadata = (): Column => {
      keys ??= (last = this.#leaf(plan.metadata as LeafPlan)).column
      return keys.length === stored.length ? keys : corrupt('its fields differ in their number of values')
    }
    try {
      const children = paths?.map((path, index) =>
        readPart(stored, metadata, path, (type as StructType).fields[index].type),
      )
      const column = children
        ? makeColumn(type, stored.length, { validity: stored.validity, children })
        : unshredColumn(stored, metadata())
      return { column, levels: last.levels }
    } catch (error) {
      if (!(error instanceof DeltaError)) throw error
      const code = error.code === 'INVALID_VALUE' ? 'CORRUPT_FILE' : error.code
      throw new Fault(code, error.message, optionsOf(error))
    }
  }

  #leaf(plan: LeafPlan): Decoded {
    const decoder = this.#open(plan)
    const levels = decoder.read(this.#fetched.numRows)
    const stored = decoder.finish()
    const parts = convertValues(stored, plan, this.#scratch, () => levels.present(plan.levels))
    return {
      column: makeColumn(plan.type, stored.length, { ...parts, validity: levels.validity(plan.levels) }),
      levels,
    }
  }

  #group(plan: GroupPlan): Decoded {
    const decoded = plan.children.map((child) => this.decode(child))
    const last = decoded.findLast((child) => child !== undefined)
    const levels = last?.levels ?? this.#open(plan.guide as LeafPlan).read(this.#fetched.numRows)
    const read = decoded.map((child) => child?.column)
    const validity = levels.validity(plan.levels)
    if (layoutOf(plan.type) === 'struct') {
      const length = last?.column.length ?? levels.length(plan.levels)
      return {
        column: makeColumn(plan.type, length, { validity, children: complete(plan.children, read, length) }),
        levels,
      }
    }
    const offsets = levels.offsets(plan.levels)
    const length = offsets.length - 1
    const children = complete(plan.children, read, offsets[length])
    if (plan.type.kind === 'map' && nullCount(children[0]) > 0) corrupt('a map has a null key')
    return { column: makeColumn(plan.type, length, { validity, offsets, children }), levels }
  }

  #open(leaf: LeafPlan): ChunkDecoder {
    const chunk = this.#chunks.get(leaf.index) as FetchedChunk
    const decompress = this.#codecs.get(chunk.codec)
    if (decompress) return new ChunkDecoder(chunk, leaf, decompress, this.#scratch)
    const name = nameOf(Codec, chunk.codec)
    return unsupported(`codec ${name}`, `the codec ${name} is not supported`)
  }
}

/** Checks that sibling columns have one length, and fills in those that the file lacks. */
function complete(plans: readonly ColumnPlan[], read: readonly (Column | undefined)[], length: number): Column[] {
  if (read.some((column) => column && column.length !== length)) corrupt('its fields differ in their number of values')
  return plans.map(({ type }, i) => read[i] ?? nullColumn(type, length))
}
