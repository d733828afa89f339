import {
  DeltaError,
  FIELD_KEYS,
  type Field,
  formatPath,
  mapFields,
  someField,
  type StructType,
} from '@siltlake/core/internal'
import { nestedIdsOf, withNestedIds } from '../iceberg/nested-ids.ts'
import { mappingOf, type TableLayout } from '../layout.ts'
import type { TableShape } from '../protocol/features.ts'

export const MAX_COLUMN_ID = 'delta.columnMapping.maxColumnId'
const NEEDS_MAPPING = /[ ,;{}()\n\t=]/

/** Whether a table can hold this name only with column mapping. */
export function needsMapping({ name }: Field): boolean {
  return NEEDS_MAPPING.test(name)
}

/**
 * Gives each new field of a mapped table an id and a physical name that no column has ever had. For Iceberg, the
 * elements of arrays and the keys and values of maps get ids too.
 */
export function assignColumnMapping(
  { schema, properties }: TableShape,
  before: TableLayout | undefined,
  { replacing, forIceberg }: { replacing: boolean; forIceberg: boolean },
): TableShape {
  const mode = mappingOf(properties)
  checkModeChange(before?.mapping ?? mode, mode, replacing)
  if (mode === 'none') return { schema: checkPlainNames(schema, before), properties }

  let maxId = Number(before?.properties[MAX_COLUMN_ID] ?? 0) || 0
  for (const known of before ? [schema, before.schema] : [schema]) {
    mapFields(known, (f) => ((maxId = Math.max(maxId, highestId(f))), f))
  }
  // The files that exist were written under the columns' own names.
  const unmapped = new Set<string>()
  if (before?.mapping === 'none' && !replacing)
    mapFields(before.schema, (f, path) => (unmapped.add(formatPath(path)), f))
  const mapped = mapFields(schema, (f, path) => {
    if (FIELD_KEYS.columnId in f.metadata && FIELD_KEYS.physicalName in f.metadata && unmapped.size === 0) return f
    const physicalName = unmapped.has(formatPath(path)) ? f.name : `col-${crypto.randomUUID()}`
    return {
      ...f,
      metadata: { ...f.metadata, [FIELD_KEYS.columnId]: ++maxId, [FIELD_KEYS.physicalName]: physicalName },
    }
  })
  const complete = forIceberg ? withNestedIds(mapped, before?.schema, () => ++maxId) : mapped
  return { schema: complete, properties: { ...properties, [MAX_COLUMN_ID]: String(maxId) } }
}

function highestId(f: Field): number {
  return Math.max(Number(f.metadata[FIELD_KEYS.columnId] ?? 0), ...Object.values(nestedIdsOf(f)))
}

function checkModeChange(from: string, to: string, replacing: boolean): void {
  if (from === to || replacing || (from === 'none' && to === 'name')) return
  const hint = to === 'none' ? '; drop the feature columnMapping, which rewrites them' : ''
  const message = `delta.columnMapping.mode cannot change from ${from} to ${to}, as the table's files would no longer match its columns${hint}`
  throw new DeltaError('INVALID_CONFIG', message, { key: 'delta.columnMapping.mode' })
}

function checkPlainNames(schema: StructType, before: TableLayout | undefined): StructType {
  return mapFields(schema, (f, path) => {
    // Names that another engine has put there never block a change.
    if (needsMapping(f) && !(before?.mapping === 'none' && someField(before.schema, ({ name }) => name === f.name))) {
      const column = formatPath(path)
      const message = `The name ${column} has one of the characters " ,;{}()=", a tab or a newline; rename it, or set delta.columnMapping.mode to name`
      throw new DeltaError('INVALID_SCHEMA', message, { column })
    }
    // A schema taken from a mapped table must not claim a mapping here.
    const kept = Object.entries(f.metadata).filter(
      ([key]) => before?.mapping === 'none' || !key.startsWith('delta.columnMapping.'),
    )
    return { ...f, metadata: Object.fromEntries(kept) }
  })
}
