import { canonicalKey } from '@siltlake/config/internal'
import { FIELD_KEYS, type Field, someField, someType, type StructType } from '@siltlake/core/internal'
import type { StringMap } from '../actions/actions.ts'

/** What decides which features a table needs. */
export interface TableShape {
  readonly schema: StructType
  readonly properties: StringMap
}

export interface Feature {
  readonly name: string
  /** Readers must support it too. */
  readonly reader?: true
  /** The writer version that implies it, from before features had names. */
  readonly legacyWriter?: number
  /** An older name with the same meaning. */
  readonly preview?: string
  /** A table that needs the feature gets the older name, which more engines know. */
  readonly prefersPreview?: true
  readonly requires?: readonly string[]
  readonly neededBy?: (table: TableShape) => boolean
}

export const CONSTRAINT_PREFIX = 'delta.constraints.'
export const ICEBERG_FORMATS_KEY = 'delta.universalFormat.enabledFormats'

/** A stored property as lower-case text, whatever the case of its key. */
export function storedProperty(properties: StringMap, key: string): string | undefined {
  const stored = Object.hasOwn(properties, key)
    ? key
    : Object.keys(properties).find((other) => canonicalKey(other) === key)
  return stored === undefined ? undefined : properties[stored].toLowerCase()
}

/** Whether a table asks for Iceberg metadata beside its log. */
export function keepsIceberg(properties: StringMap): boolean {
  const formats = storedProperty(properties, ICEBERG_FORMATS_KEY)?.split(',')
  return formats?.some((format) => format.trim() === 'iceberg') ?? false
}

function property(key: string, ...values: string[]): (table: TableShape) => boolean {
  return ({ properties }) => values.includes(storedProperty(properties, key) ?? '')
}

function anyField(test: (field: Field) => boolean): (table: TableShape) => boolean {
  return ({ schema }) => someField(schema, test)
}

function anyKey(key: string): (table: TableShape) => boolean {
  return anyField(({ metadata }) => metadata[key] !== undefined)
}

function anyType(kind: string): (table: TableShape) => boolean {
  return ({ schema }) => someType(schema, (type) => type.kind === kind)
}

/** Every feature that Siltlake reads and writes. Any other is refused by name. */
export const FEATURES: readonly Feature[] = [
  { name: 'appendOnly', legacyWriter: 2, neededBy: property('delta.appendOnly', 'true') },
  { name: 'invariants', legacyWriter: 2, neededBy: anyField((f) => !f.nullable || FIELD_KEYS.invariant in f.metadata) },
  {
    name: 'checkConstraints',
    legacyWriter: 3,
    neededBy: ({ properties }) =>
      Object.keys(properties).some((key) => key.toLowerCase().startsWith(CONSTRAINT_PREFIX)),
  },
  { name: 'changeDataFeed', legacyWriter: 4, neededBy: property('delta.enableChangeDataFeed', 'true') },
  { name: 'generatedColumns', legacyWriter: 4, neededBy: anyKey(FIELD_KEYS.generatedAs) },
  {
    name: 'columnMapping',
    reader: true,
    legacyWriter: 5,
    neededBy: property('delta.columnMapping.mode', 'name', 'id'),
  },
  { name: 'identityColumns', legacyWriter: 6, neededBy: anyKey(FIELD_KEYS.identityStart) },
  { name: 'allowColumnDefaults', neededBy: anyKey(FIELD_KEYS.default) },
  { name: 'checkpointProtection' },
  { name: 'clustering', requires: ['domainMetadata'] },
  { name: 'deletionVectors', reader: true, neededBy: property('delta.enableDeletionVectors', 'true') },
  { name: 'domainMetadata' },
  { name: 'icebergCompatV1', requires: ['columnMapping'], neededBy: property('delta.enableIcebergCompatV1', 'true') },
  { name: 'icebergCompatV2', requires: ['columnMapping'], neededBy: property('delta.enableIcebergCompatV2', 'true') },
  {
    name: 'icebergCompatV3',
    requires: ['columnMapping', 'domainMetadata', 'rowTracking'],
    neededBy: property('delta.enableIcebergCompatV3', 'true'),
  },
  {
    name: 'inCommitTimestamp',
    preview: 'inCommitTimestamp-preview',
    neededBy: property('delta.enableInCommitTimestamps', 'true'),
  },
  { name: 'materializePartitionColumns' },
  { name: 'rowTracking', requires: ['domainMetadata'], neededBy: property('delta.enableRowTracking', 'true') },
  { name: 'timestampNtz', reader: true, neededBy: anyType('timestamp_ntz') },
  {
    name: 'typeWidening',
    reader: true,
    preview: 'typeWidening-preview',
    neededBy: property('delta.enableTypeWidening', 'true'),
  },
  { name: 'v2Checkpoint', reader: true, neededBy: property('delta.checkpointPolicy', 'v2') },
  { name: 'vacuumProtocolCheck', reader: true },
  {
    name: 'variantShredding',
    reader: true,
    preview: 'variantShredding-preview',
    prefersPreview: true,
    requires: ['variantType'],
    neededBy: property('delta.enableVariantShredding', 'true'),
  },
  { name: 'variantType', reader: true, preview: 'variantType-preview', neededBy: anyType('variant') },
]

/** Finds a feature by either of its names, ignoring case as Spark does. */
export function findFeature(name: string): Feature | undefined {
  const lower = name.toLowerCase()
  return FEATURES.find((feature) => feature.name.toLowerCase() === lower || feature.preview?.toLowerCase() === lower)
}

export function neededFeatures(table: TableShape): string[] {
  return FEATURES.filter((feature) => feature.neededBy?.(table)).map(({ name, preview = name, prefersPreview }) =>
    prefersPreview ? preview : name,
  )
}
