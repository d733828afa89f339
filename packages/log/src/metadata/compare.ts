import { FIELD_KEYS, mapFields, schemaFromJson, schemaToJson, someField } from '@siltlake/core/internal'
import type { Metadata, StringMap } from '../actions/actions.ts'
import { mappingOf } from '../layout.ts'
import { ROW_ID_COLUMN_KEY, ROW_VERSION_COLUMN_KEY } from './change-metadata.ts'

/** Properties that turn a feature on, with the value that does, or with none if any value is harmless. */
const ENABLING = new Map([
  ['delta.enableDeletionVectors', 'true'],
  ['delta.enableRowTracking', 'true'],
  [ROW_ID_COLUMN_KEY, undefined],
  [ROW_VERSION_COLUMN_KEY, undefined],
  ['delta.columnMapping.mode', 'name'],
  ['delta.columnMapping.maxColumnId', undefined],
  ['delta.checkpointPolicy', 'v2'],
  ['delta.enableInCommitTimestamps', 'true'],
  ['delta.inCommitTimestampEnablementVersion', undefined],
  ['delta.inCommitTimestampEnablementTimestamp', undefined],
])

function changedKeys(a: StringMap, b: StringMap): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key])
}

function samePartitioning(a: Metadata, b: Metadata): boolean {
  return JSON.stringify(a.partitionColumns) === JSON.stringify(b.partitionColumns)
}

function schemaWithout({ schemaString }: Metadata, keys: readonly string[]): string {
  const schema = mapFields(schemaFromJson(schemaString), (f) => ({
    ...f,
    metadata: Object.fromEntries(
      Object.entries(f.metadata)
        .filter(([key]) => !keys.includes(key))
        .sort(([x], [y]) => (x < y ? -1 : 1)),
    ),
  }))
  return schemaToJson(schema)
}

export function sameMetadata(a: Metadata, b: Metadata): boolean {
  if (a === b) return true
  const named = a.id === b.id && a.name === b.name && a.description === b.description
  return (
    named &&
    a.schemaString === b.schemaString &&
    samePartitioning(a, b) &&
    changedKeys(a.configuration, b.configuration).length === 0
  )
}

/** Whether a change only moves identity watermarks or turns on features that leave files written before it valid. */
export function isHarmlessChange(before: Metadata, after: Metadata): boolean {
  const keys = changedKeys(before.configuration, after.configuration)
  const enables = (key: string): boolean =>
    ENABLING.has(key) &&
    key in after.configuration &&
    (ENABLING.get(key) ?? after.configuration[key]) === after.configuration[key]
  const nowMapped = mappingOf(before.configuration) === 'none' && mappingOf(after.configuration) === 'name'
  if (before.id !== after.id || !samePartitioning(before, after) || !keys.every(enables)) return false
  if (mappingOf(before.configuration) !== mappingOf(after.configuration) && !nowMapped) return false
  if (nowMapped && someField(schemaFromJson(after.schemaString), (f) => f.metadata[FIELD_KEYS.physicalName] !== f.name))
    return false
  const ignored = [
    FIELD_KEYS.identityHighWaterMark,
    ...(nowMapped ? [FIELD_KEYS.columnId, FIELD_KEYS.physicalName] : []),
  ]
  return schemaWithout(before, ignored) === schemaWithout(after, ignored)
}

/** Whether two writers, each creating or evolving the table, have come to the same definition. */
export function isSameDefinition(ours: Metadata, theirs: Metadata): boolean {
  // Equal watermarks would mean that both have handed out the same identity values.
  if (someField(schemaFromJson(ours.schemaString), (f) => FIELD_KEYS.identityStart in f.metadata)) return false
  const keys = changedKeys(ours.configuration, theirs.configuration).filter(
    (key) => key !== ROW_ID_COLUMN_KEY && key !== ROW_VERSION_COLUMN_KEY,
  )
  return keys.length === 0 && samePartitioning(ours, theirs) && schemaWithout(ours, []) === schemaWithout(theirs, [])
}
