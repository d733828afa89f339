import {
  canonicalKey,
  checkProperties,
  type ConfigValues,
  defaultProperties,
  type Session,
} from '@siltlake/config/internal'
import {
  DeltaError,
  findField,
  quote,
  requireField,
  schemaToJson,
  someField,
  structType,
  type StructType,
  type Warning,
} from '@siltlake/core/internal'
import type { Metadata, Protocol, StringMap } from '../actions/actions.ts'
import { checkIcebergDefinition } from '../iceberg/check-definition.ts'
import { icebergCompat, icebergProperties } from '../iceberg/compat.ts'
import { TableLayout } from '../layout.ts'
import { neededFeatures, storedProperty, type TableShape } from '../protocol/features.ts'
import { BASE_PROTOCOL, supports, withFeatures, withVersions } from '../protocol/protocol.ts'
import { assignColumnMapping, needsMapping } from './column-mapping.ts'
import { linkedKeys, shreddingProperties, shreddingWarnings } from './shredding.ts'
import { checkMetadata, checkPartitionColumns } from './validate.ts'

/** A change to a table's definition. What is left out stays as it is. */
export interface MetadataChange {
  readonly schema?: StructType
  readonly partitionColumns?: readonly string[]
  /** Properties to set. They are checked, and turn on the features that they need. */
  readonly properties?: ConfigValues
  /** Properties to remove. */
  readonly unset?: readonly string[]
  readonly description?: string
}

export interface InternalMetadataChange extends MetadataChange {
  /** The commit removes every file, so the new columns need not fit the old files. */
  readonly replacing?: boolean
  /** Properties that only Siltlake may set, stored as they are. */
  readonly internalProperties?: StringMap
  /** Takes the place of the table's protocol, before the features that the change needs are added. */
  readonly protocol?: Protocol
}

export const ROW_ID_COLUMN_KEY = 'delta.rowTracking.materializedRowIdColumnName'
export const ROW_VERSION_COLUMN_KEY = 'delta.rowTracking.materializedRowCommitVersionColumnName'
const FEATURE_PREFIX = 'delta.feature.'
const MAPPING_MODE = 'delta.columnMapping.mode'

/** The table's definition after a change, checked, with the lowest protocol that it needs. `before` is absent for a new table. */
export function changeMetadata(
  session: Session,
  before: TableLayout | undefined,
  change: InternalMetadataChange,
): { layout: TableLayout; warnings: Warning[] } {
  const schema = change.schema ?? before?.schema
  if (!schema) throw new DeltaError('INVALID_ARGUMENT', 'A new table needs a schema')
  const unset = new Set(change.unset?.map(canonicalKey).flatMap((key) => linkedKeys(key, before)))
  const kept = without(before?.properties ?? defaultProperties(session), (key) => unset.has(canonicalKey(key)))
  const { properties: given, warnings } = checkProperties(session, change.properties ?? {}, kept)
  const isDefinedAnew = !before || (change.replacing === true && change.partitionColumns !== undefined)
  Object.assign(given, icebergProperties({ schema, properties: kept }, given, before, isDefinedAnew))
  Object.assign(
    given,
    shreddingProperties(session, { schema, properties: kept }, given, isDefinedAnew ? undefined : before),
  )
  const untouched = without(kept, (key) => Object.hasOwn(given, canonicalKey(key)))
  const asked = { ...untouched, ...given, ...change.internalProperties }
  // In a log these keys are only text; they ask for a protocol when they are being set.
  const requests = before ? given : asked
  const properties = without(asked, (key) => isProtocolRequest(key) && Object.hasOwn(requests, key))
  if (!before && properties[MAPPING_MODE] === undefined && someField(schema, needsMapping)) {
    properties[MAPPING_MODE] = 'name'
    const message =
      'A column name has a space or one of ",;{}()=", so the table uses column mapping, which old readers lack'
    warnings.push({ code: 'COLUMN_MAPPING_ENABLED', message })
  }

  const old = before && { schema: before.schema, properties: untouched }
  const protocol = nextProtocol(
    change.protocol ?? before?.protocol ?? BASE_PROTOCOL,
    requests,
    { schema, properties },
    old,
  )
  // Without its feature, a mapping mode that another engine stored is only text.
  const effective = supports(protocol, 'columnMapping') ? properties : {}
  const mapped = assignColumnMapping({ schema, properties: effective }, before, {
    replacing: change.replacing ?? false,
    forIceberg: icebergCompat({ protocol, properties }) > 1,
  })
  const shape = { schema: mapped.schema, properties: { ...properties, ...mapped.properties } }
  const partitionFields = (change.partitionColumns ?? before?.metadata.partitionColumns ?? []).map((name) =>
    requireField(schema, name),
  )
  if (change.partitionColumns) checkPartitionColumns(schema, partitionFields)
  const metadata: Metadata = {
    kind: 'metaData',
    id: crypto.randomUUID(),
    format: { provider: 'parquet', options: {} },
    createdTime: Date.now(),
    ...before?.metadata,
    description: change.description ?? before?.metadata.description,
    schemaString:
      before && schemaToJson(shape.schema) === schemaToJson(before.schema)
        ? before.metadata.schemaString
        : schemaToJson(shape.schema),
    partitionColumns: partitionFields.map(({ name }) => name),
    configuration: withRowTrackingColumns(shape, protocol),
  }
  const layout = new TableLayout(metadata, protocol)
  checkMetadata(layout, before)
  checkIcebergDefinition(layout, before, isDefinedAnew)
  warnings.push(...shreddingWarnings(protocol, before?.protocol))
  return { layout, warnings }
}

function without(properties: StringMap, drop: (key: string) => boolean): Record<string, string> {
  return Object.fromEntries(Object.entries(properties).filter(([key]) => !drop(key)))
}

function isProtocolRequest(key: string): boolean {
  return key.startsWith(FEATURE_PREFIX) || key === 'delta.minReaderVersion' || key === 'delta.minWriterVersion'
}

function nextProtocol(
  current: Protocol,
  requests: StringMap,
  shape: TableShape,
  old: TableShape | undefined,
): Protocol {
  const named = Object.keys(requests).flatMap((key) =>
    key.startsWith(FEATURE_PREFIX) ? [key.slice(FEATURE_PREFIX.length)] : [],
  )
  const [reader, writer] = [
    Number(requests['delta.minReaderVersion'] ?? 1),
    Number(requests['delta.minWriterVersion'] ?? 1),
  ]
  const exact = old !== undefined
  const protocol = withFeatures(withVersions(current, reader, writer), named, { exact })
  // A property that another engine stored without its feature had no effect, and an unrelated change gives it none.
  const asked = neededFeatures({ schema: structType([]), properties: requests })
  const dormant = old ? neededFeatures(old).filter((name) => !asked.includes(name)) : []
  const needed = neededFeatures(shape).filter((name) => !dormant.includes(name))
  if (old && needed.includes('timestampNtz') && !supports(protocol, 'timestampNtz')) {
    const message =
      "A timestamp_ntz column would shut old readers out of this table; to allow it, set the property delta.feature.timestampNtz to 'supported'"
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { feature: 'timestampNtz' })
  }
  return withFeatures(protocol, needed, { exact })
}

/** Names the hidden columns in which rewritten rows keep their ids and versions. */
function withRowTrackingColumns({ schema, properties }: TableShape, protocol: Protocol): StringMap {
  if (!supports(protocol, 'rowTracking')) return properties
  if (
    storedProperty(properties, 'delta.enableRowTracking') === 'true' &&
    storedProperty(properties, 'delta.rowTrackingSuspended') === 'true'
  ) {
    throw new DeltaError('INVALID_CONFIG', 'Row tracking cannot be turned on while it is suspended', {
      key: 'delta.enableRowTracking',
    })
  }
  const named: StringMap = {
    [ROW_ID_COLUMN_KEY]: `_row-id-col-${crypto.randomUUID()}`,
    [ROW_VERSION_COLUMN_KEY]: `_row-commit-version-col-${crypto.randomUUID()}`,
    ...properties,
  }
  const taken = [named[ROW_ID_COLUMN_KEY], named[ROW_VERSION_COLUMN_KEY]].find((name) => findField(schema, name))
  if (taken)
    throw new DeltaError('INVALID_SCHEMA', `Row tracking needs the column name ${quote(taken)} for itself`, {
      column: taken,
    })
  return named
}
