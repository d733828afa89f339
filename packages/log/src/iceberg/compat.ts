// PROTOCOL.md, "Iceberg Compatibility V1" and "V2"; protocol_rfcs/iceberg-compat-v3.md.
import { DeltaError, quote, someType, type Warning } from '@siltlake/core/internal'
import type { Protocol, StringMap } from '../actions/actions.ts'
import { ICEBERG_FORMATS_KEY, keepsIceberg, storedProperty, type TableShape } from '../protocol/features.ts'
import { supports } from '../protocol/protocol.ts'

export const COMPAT_VERSIONS: readonly number[] = [1, 2, 3]
const FORMAT_KEY = 'format-version'

interface Definition {
  readonly protocol: Protocol
  readonly properties: StringMap
}

export function compatKey(version: number): string {
  return `delta.enableIcebergCompatV${version}`
}

export function compatVersionsIn(properties: StringMap): number[] {
  return COMPAT_VERSIONS.filter((version) => storedProperty(properties, compatKey(version)) === 'true')
}

/** Which icebergCompat feature binds the writers of a table; 0 for none. */
export function icebergCompat({ protocol, properties }: Definition): number {
  return compatVersionsIn(properties).findLast((version) => supports(protocol, `icebergCompatV${version}`)) ?? 0
}

/** Whether Iceberg metadata is to follow each commit. Without an icebergCompat feature, the property is only text. */
export function publishesIceberg(table: Definition): boolean {
  return keepsIceberg(table.properties) && icebergCompat(table) > 0
}

/** Besides a property, RESTORE, a clone and REPLACE can each end the metadata, which then shows rows that are out of date. */
export function icebergStopWarnings(table: Definition, before: Definition | undefined): Warning[] {
  if (!before || !publishesIceberg(before) || publishesIceberg(table)) return []
  const message = `The table's Iceberg metadata is no longer kept, so Iceberg readers go on seeing the version before this change. To keep it again, set ${ICEBERG_FORMATS_KEY} to iceberg`
  return [{ code: 'ICEBERG_DISABLED', message }]
}

/**
 * The properties that Iceberg needs beyond the `given` ones. `kept` has the new schema and the properties that stay.
 * In a table that `isNew`, those count as given.
 */
export function icebergProperties(
  kept: TableShape,
  given: StringMap,
  before: Definition | undefined,
  isNew: boolean,
): StringMap {
  const all = { ...kept.properties, ...given }
  const current = before ? icebergCompat(before) : 0
  const version = wantedVersion({ schema: kept.schema, properties: all }, isNew ? all : given, given, current)
  if (version === 0 && current > 0 && keepsIceberg(all)) return { [ICEBERG_FORMATS_KEY]: '' }
  if (version === 0 || (version === current && !isNew)) return {}

  const implied: Record<string, string> = { [compatKey(version)]: 'true' }
  for (const other of compatVersionsIn(all)) if (other !== version) implied[compatKey(other)] = 'false'
  if ((storedProperty(all, 'delta.columnMapping.mode') ?? 'none') === 'none')
    implied['delta.columnMapping.mode'] = 'name'
  if (version === 3) implied['delta.enableRowTracking'] = 'true'
  return Object.fromEntries(Object.entries(implied).filter(([key]) => !Object.hasOwn(given, key)))
}

function wantedVersion(next: TableShape, asked: StringMap, given: StringMap, current: number): number {
  const { schema, properties } = next
  const named = namedVersion(given, keepsIceberg(properties))
  if (named) return named
  const hasVariant = someType(schema, ({ kind }) => kind === 'variant')
  const stored = compatVersionsIn(asked).at(-1) ?? (compatVersionsIn(properties).includes(current) ? current : 0)
  if (stored > 0) return hasVariant ? 3 : stored
  if (!keepsIceberg(asked)) return 0
  const hasVectors = storedProperty(properties, 'delta.enableDeletionVectors') === 'true'
  return hasVariant || hasVectors || current === 3 ? 3 : 2
}

/** Iceberg's own property for the format chooses as Delta's do. */
function namedVersion(given: StringMap, hasMetadata: boolean): number | undefined {
  const [named, format] = [compatVersionsIn(given).at(-1), given[FORMAT_KEY]]
  if (!hasMetadata || format === undefined) return named
  const formats = named === undefined ? ['2', '3'] : [String(Math.max(2, named))]
  if (formats.includes(format)) return named ?? Number(format)
  const message = `${FORMAT_KEY} must be ${formats.join(' or ')}${named ? ` with ${compatKey(named)}` : ''}, not ${quote(format)}`
  throw new DeltaError('INVALID_CONFIG', message, { key: FORMAT_KEY })
}
