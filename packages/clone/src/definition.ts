import { DeltaError, type Field, FIELD_KEYS, quote, schemaToJson, structType } from '@siltlake/core/internal'
import {
  CLUSTERING_DOMAIN,
  clusteringAction,
  constraintsOf,
  type DomainMetadata,
  ENABLEMENT_TIMESTAMP,
  ENABLEMENT_VERSION,
  featuresOf,
  identityOf,
  MAX_COLUMN_ID,
  type Protocol,
  ROW_ID_COLUMN_KEY,
  ROW_VERSION_COLUMN_KEY,
  type StringMap,
  TableLayout,
  type TableSnapshot,
  withFeatures,
  withVersions,
} from '@siltlake/log/internal'

/** Properties that name versions of one log, so they neither go back nor pass to another table. */
export const LOG_KEYS = [ENABLEMENT_VERSION, ENABLEMENT_TIMESTAMP, 'delta.requireCheckpointProtectionBeforeVersion']
export const HIDDEN_COLUMN_KEYS = [ROW_ID_COLUMN_KEY, ROW_VERSION_COLUMN_KEY]

/** The schema, partitioning, properties and features of `from`, for the table `onto`, which may be new. */
export function transplant(from: TableLayout, onto: TableLayout | undefined): TableLayout {
  const own = (keys: readonly string[]): [string, string][] =>
    Object.entries(onto?.properties ?? {}).filter(([key]) => keys.includes(key))
  const portable = Object.entries(from.properties).filter(([key]) => !LOG_KEYS.includes(key))
  const configuration = Object.fromEntries([...own(HIDDEN_COLUMN_KEYS), ...portable, ...own(LOG_KEYS)])
  return new TableLayout(
    { ...from.metadata, configuration },
    onto ? unite(onto.protocol, from.protocol) : from.protocol,
  )
}

/** A protocol is never lowered, since the log before this commit still needs it. */
function unite(current: Protocol, other: Protocol): Protocol {
  return withFeatures(withVersions(current, other.minReaderVersion, other.minWriterVersion), featuresOf(other))
}

export function withProperties({ metadata, protocol }: TableLayout, properties: StringMap): TableLayout {
  return new TableLayout({ ...metadata, configuration: { ...metadata.configuration, ...properties } }, protocol)
}

/** No row is read, so `properties` cannot bring a constraint that the rows have not met already in `source`. */
export function checkNoNewConstraint(layout: TableLayout, source: TableLayout | undefined): void {
  const met = new Set(source ? constraintsOf(source).map(({ sql }) => sql) : [])
  const unchecked = constraintsOf(layout).find(({ sql }) => !met.has(sql))
  if (!unchecked) return
  const message = `The constraint ${quote(unchecked.name)} has to be checked against the rows; add it to the table afterwards`
  throw new DeltaError('INVALID_CONFIG', message, { constraint: unchecked.name })
}

/** Keeps `next` from handing out a column id or an identity value that `current` has used. */
export function withWatermarks(next: TableLayout, current: TableLayout | undefined): TableLayout {
  if (!current) return next
  const used = new Map(current.schema.fields.map((field) => [current.physicalName(field), field]))
  const fields = next.schema.fields.map((field) => withIdentityMark(field, used.get(next.physicalName(field))))
  const moved = fields.some((field, index) => field !== next.schema.fields[index])
  const schemaString = moved ? schemaToJson(structType(fields)) : next.metadata.schemaString
  const marked = new TableLayout({ ...next.metadata, schemaString }, next.protocol)
  const highest = current.properties[MAX_COLUMN_ID]
  return Number(highest) > Number(next.properties[MAX_COLUMN_ID] ?? 0)
    ? withProperties(marked, { [MAX_COLUMN_ID]: highest })
    : marked
}

function withIdentityMark(field: Field, used: Field | undefined): Field {
  const [own, other] = [identityOf(field), used && identityOf(used)]
  if (!own || other?.highWaterMark === undefined || own.start !== other.start || own.step !== other.step) return field
  const behind = own.highWaterMark === undefined || (other.highWaterMark - own.highWaterMark) * own.step > 0n
  if (!behind) return field
  return { ...field, metadata: { ...field.metadata, [FIELD_KEYS.identityHighWaterMark]: other.highWaterMark } }
}

/** The action, if one is needed, that gives `onto` the clustering columns of `from`. */
export function clusteringChange(from: TableSnapshot, onto: TableSnapshot | undefined): DomainMetadata[] {
  const [wanted, current] = [from, onto].map((snapshot) => snapshot?.domainMetadata(CLUSTERING_DOMAIN))
  if (wanted === current || (wanted === undefined && onto?.clusteringColumns.length === 0)) return []
  // The feature stays in the protocol, and with it Spark expects the domain.
  return [from.state.domains.get(CLUSTERING_DOMAIN) ?? clusteringAction([])]
}
