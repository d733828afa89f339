import { getProperty } from '@siltlake/config/internal'
import {
  type Batch,
  type DataType,
  field,
  fromScalars,
  getOwn,
  type Scalar,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import type { Action, AddFile } from '../actions/actions.ts'
import { partitionScalars } from '../files/partition-values.ts'
import { statsColumns, statsType } from '../files/stats-columns.ts'
import { parsedStatsReader } from '../files/stats-json.ts'
import { supports } from '../protocol/protocol.ts'
import type { TableSnapshot } from '../snapshot.ts'
import { addType } from './checkpoint-schema.ts'

/** Turns actions into a checkpoint's rows. */
export class CheckpointRows {
  readonly addType: StructType
  readonly #snapshot: TableSnapshot
  readonly #readStats: (text: string | undefined) => Scalar

  constructor(snapshot: TableSnapshot) {
    const { layout, properties, table } = snapshot
    const asStruct = getProperty(table.session, properties, 'delta.checkpoint.writeStatsAsStruct')
    const partition = layout.partitionFields.map((f) => field(layout.physicalName(f), f.type))
    this.#snapshot = snapshot
    const jsonStats = getProperty(table.session, properties, 'delta.checkpoint.writeStatsAsJson')
    const parsedStats = statsType(asStruct ? statsColumns(layout, table.session, snapshot.clusteringColumns) : [])
    this.#readStats = parsedStatsReader(parsedStats)
    this.addType = addType({
      jsonStats,
      // A deletion vector is invalid without its file's row count, so that is kept even with both forms turned off.
      parsedStats: asStruct || (!jsonStats && supports(snapshot.protocol, 'deletionVectors')) ? parsedStats : undefined,
      parsedPartition: asStruct && partition.length > 0 ? structType(partition) : undefined,
    })
  }

  batch(schema: StructType, actions: readonly Action[]): Batch {
    const columns = schema.fields.map(({ name, type }) =>
      fromScalars(
        type,
        actions.map((action) =>
          action.kind !== name ? null : action.kind === 'add' ? this.#add(action) : toScalar(type, action),
        ),
      ),
    )
    return { schema, length: actions.length, columns }
  }

  #add(add: AddFile): Scalar {
    const { layout } = this.#snapshot
    return this.addType.fields.map(({ name, type }) => {
      if (name === 'dataChange') return false
      if (name === 'partitionValues_parsed') return partitionScalars(layout, add)
      return name === 'stats_parsed' ? this.#readStats(add.stats) : toScalar(type, add[name as keyof AddFile])
    })
  }
}

function toScalar(type: DataType, value: unknown): Scalar {
  if (value === null || value === undefined) return null
  switch (type.kind) {
    case 'struct':
      return type.fields.map((f) => toScalar(f.type, getOwn(value as Record<string, unknown>, f.name)))
    case 'map':
      return Object.entries(value) as Scalar
    case 'long':
      return typeof value === 'bigint' ? value : BigInt(Math.trunc(value as number))
    default:
      return value as Scalar
  }
}
