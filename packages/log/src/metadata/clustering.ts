import type { Session } from '@siltlake/config/internal'
import { type DataType, DeltaError, didYouMean, formatPath, formatType, stringifyJson } from '@siltlake/core/internal'
import type { DomainMetadata } from '../actions/actions.ts'
import { hasBounds, statsColumns } from '../files/stats-columns.ts'
import type { TableLayout } from '../layout.ts'
import { CLUSTERING_DOMAIN } from '../snapshot.ts'

/** Columns to order rows by: each a name, or an array of names for a field of a struct. */
export type OrderingColumns<Name extends string = string> = readonly (Name | readonly string[])[]

export interface OrderingColumn {
  /** Spelt as in the schema. */
  readonly path: readonly string[]
  readonly physical: readonly string[]
  readonly type: DataType
}

const RULES = {
  clusterBy: { most: 4, verb: 'cluster by', allows: hasBounds },
  zOrderBy: {
    most: 30,
    verb: 'Z-order by',
    allows: (type: DataType) => hasBounds(type) || type.kind === 'boolean' || type.kind === 'binary',
  },
}

/** Finds the columns that an option names, and refuses those by which no reader could skip files. */
export function orderingColumns(
  option: keyof typeof RULES,
  layout: TableLayout,
  session: Session,
  names: OrderingColumns,
): OrderingColumn[] {
  const { most, verb, allows } = RULES[option]
  const paths = Array.isArray(names) ? names.map((name: unknown) => [name].flat()) : [[]]
  if (paths.some((path) => path.length === 0 || path.some((name) => typeof name !== 'string')))
    throw new DeltaError('INVALID_ARGUMENT', `${option} must be an array of column names`)
  if (paths.length > most)
    throw new DeltaError('INVALID_ARGUMENT', `Cannot ${verb} ${paths.length} columns: the most is ${most}`)
  const withStats = new Set(statsColumns(layout, session, []).map(({ path }) => formatPath(path)))
  const seen = new Set<string>()
  return (paths as string[][]).map((given) => {
    const fields = layout.fieldsOn(given)
    if (!fields) throw notFound(layout, given)
    const [path, physical] = [fields.map(({ name }) => name), fields.map((f) => layout.physicalName(f))]
    const { type } = fields[fields.length - 1]
    const column = formatPath(path)
    const refuse = (reason: string): never => {
      throw new DeltaError('INVALID_ARGUMENT', `Cannot ${verb} ${column}: ${reason}`, { column })
    }
    if (seen.has(column)) refuse('it is named twice')
    if (layout.partitionFields.includes(fields[0])) refuse('it is a partition column')
    if (!allows(type)) refuse(`files keep no bounds for ${formatType(type)}`)
    if (!withStats.has(formatPath(physical)))
      refuse('files keep no statistics for it; add it to delta.dataSkippingStatsColumns')
    seen.add(column)
    return { path, physical, type }
  })
}

function notFound({ schema }: TableLayout, path: readonly string[]): DeltaError {
  const column = formatPath(path)
  const known = schema.fields.map(({ name }) => name)
  const hint = path[0].includes('.') ? ' Give a nested column as an array of names' : didYouMean(path[0], known)
  return new DeltaError('COLUMN_NOT_FOUND', `There is no column ${column}.${path.length === 1 ? hint : ''}`, { column })
}

/** The action that stores clustering columns, by their physical paths, in the form that Spark reads. */
export function clusteringAction(columns: readonly (readonly string[])[]): DomainMetadata {
  const configuration = stringifyJson({ clusteringColumns: columns, domainName: CLUSTERING_DOMAIN })
  return { kind: 'domainMetadata', domain: CLUSTERING_DOMAIN, configuration, removed: false }
}
