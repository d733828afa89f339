// PROTOCOL.md, "Iceberg Compatibility V1" and "V2"; protocol_rfcs/iceberg-compat-v3.md.
import { someType, type Warning } from '@siltlake/core/internal'
import type { Protocol, StringMap } from '../actions/actions.ts'
import { ICEBERG_FORMATS_KEY, keepsIceberg, storedProperty, type TableShape } from '../protocol/features.ts'
import { supports } from '../protocol/protocol.ts'

export const COMPAT_VERSIONS: readonly number[] = [1, 2, 3]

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

/**
 * The properties that Iceberg needs beyond the `given` ones. `kept` has the new schema and the properties that stay.
 * In a table that `isNew`, those count as given.
 */
export function icebergProperties(
  kept: TableShape,
  given: StringMap,
  before: Definition | undefined,
  isNew: boolean,
): { properties: StringMap; warnings: Warning[] } {
  const all = { ...kept.properties, ...given }
  const current = before ? icebergCompat(before) : 0
  const version = wantedVersion({ schema: kept.schema, properties: all }, isNew ? all : given, given, current)
  if (version === 0 && current > 0 && keepsIceberg(all)) {
    const message = `Without ${compatKey(current)}, the table's Iceberg metadata is no longer kept`
    return { properties: { [ICEBERG_FORMATS_KEY]: '' }, warnings: [{ code: 'ICEBERG_DISABLED', message }] }
  }
  if (version === 0 || (version === current && !isNew)) return { properties: {}, warnings: [] }

  const implied: Record<string, string> = { [compatKey(version)]: 'true' }
  for (const other of compatVersionsIn(all)) if (other !== version) implied[compatKey(other)] = 'false'
  if ((storedProperty(all, 'delta.columnMapping.mode') ?? 'none') === 'none')
    implied['delta.columnMapping.mode'] = 'name'
  if (version === 3) implied['delta.enableRowTracking'] = 'true'
  const properties = Object.fromEntries(Object.entries(implied).filter(([key]) => !Object.hasOwn(given, key)))
  return { properties, warnings: [] }
}

function wantedVersion(next: TableShape, asked: StringMap, given: StringMap, current: number): number {
  const { schema, properties } = next
  const named = compatVersionsIn(given).at(-1)
  if (named) return named
  const hasVariant = someType(schema, ({ kind }) => kind === 'variant')
  const stored = compatVersionsIn(asked).at(-1) ?? (compatVersionsIn(properties).includes(current) ? current : 0)
  if (stored > 0) return hasVariant ? 3 : stored
  if (!keepsIceberg(asked)) return 0
  const hasVectors = storedProperty(properties, 'delta.enableDeletionVectors') === 'true'
  return hasVariant || hasVectors || current === 3 ? 3 : 2
}
