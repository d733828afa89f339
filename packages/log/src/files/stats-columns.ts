import { getProperty, type Session } from '@siltlake/config/internal'
import {
  type DataType,
  field,
  type Field,
  hasCode,
  isNumeric,
  isTimestamp,
  sameName,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { parseColumnPaths } from '@siltlake/expr/internal'
import { struct } from '../checkpoint/checkpoint-schema.ts'
import type { TableLayout } from '../layout.ts'

/** A column that new files have statistics for. */
export interface StatsColumn {
  /** Physical names, through structs. */
  readonly path: readonly string[]
  readonly type: DataType
}

const LONG: DataType = { kind: 'long' }

/** Whether a type gets a minimum and a maximum, and not only a null count. */
export function hasBounds(type: DataType): boolean {
  return isNumeric(type) || isTimestamp(type) || type.kind === 'date' || type.kind === 'string'
}

function leaves(schema: StructType, parents: readonly Field[] = []): Field[][] {
  return schema.fields.flatMap((f) => (f.type.kind === 'struct' ? leaves(f.type, [...parents, f]) : [[...parents, f]]))
}

/** A list that another engine stored and that cannot be read counts as absent. */
function namedPaths(text: string | undefined): string[][] | undefined {
  try {
    return text === undefined ? undefined : text.trim() === '' ? [] : parseColumnPaths(text)
  } catch (error) {
    if (hasCode(error, 'SYNTAX_ERROR')) return undefined
    throw error
  }
}

/** The named columns, or else the first so many leaves; and the clustering columns, which must have statistics. */
export function statsColumns(
  layout: TableLayout,
  session: Session,
  clustering: readonly (readonly string[])[],
): StatsColumn[] {
  const paths = namedPaths(getProperty(session, layout.properties, 'delta.dataSkippingStatsColumns'))
  const count = getProperty(session, layout.properties, 'delta.dataSkippingNumIndexedCols')
  const under = (names: readonly string[], prefix: readonly string[]): boolean =>
    prefix.every((name, i) => sameName(name, names[i] ?? ''))
  return leaves(layout.dataSchema).flatMap((fields, index) => {
    const path = fields.map((f) => layout.physicalName(f))
    const { type } = fields[fields.length - 1]
    const chosen = paths
      ? paths.some((prefix) =>
          under(
            fields.map((f) => f.name),
            prefix,
          ),
        )
      : count < 0 || index < count
    return (chosen || clustering.some((prefix) => under(path, prefix))) && type.kind !== 'void' ? [{ path, type }] : []
  })
}

/** The type of `stats_parsed` in a checkpoint. */
export function statsType(columns: readonly StatsColumn[]): StructType {
  const bounds = nest(columns.filter(({ type }) => hasBounds(type)))
  const counts = nest(columns.map(({ path }) => ({ path, type: LONG })))
  return struct({
    numRecords: LONG,
    minValues: bounds,
    maxValues: bounds,
    nullCount: counts,
    tightBounds: { kind: 'boolean' },
  })
}

function nest(columns: readonly StatsColumn[]): StructType | undefined {
  const groups = new Map<string, StatsColumn[]>()
  for (const {
    path: [name, ...path],
    type,
  } of columns)
    groups.set(name, [...(groups.get(name) ?? []), { path, type }])
  const fields = [...groups].map(([name, group]) =>
    field(name, group[0].path.length === 0 ? group[0].type : (nest(group) as StructType)),
  )
  return fields.length > 0 ? structType(fields) : undefined
}
