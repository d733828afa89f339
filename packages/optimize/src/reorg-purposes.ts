import { getSetting } from '@siltlake/config/internal'
import {
  childTypes,
  type DataType,
  DeltaError,
  field,
  FIELD_KEYS,
  type JsonObject,
  sameName,
  someType,
  structType,
} from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log'
import {
  footerFitsIceberg,
  ICEBERG_FORMATS_KEY,
  icebergCompat,
  knownToFitIceberg,
  ROW_ID_COLUMN_KEY,
  ROW_VERSION_COLUMN_KEY,
  SHREDDING_KEY,
  SHREDDING_SWITCH,
  shredsVariants,
  type TableLayout,
  type TableSnapshot,
} from '@siltlake/log/internal'
import { type FileField, type ParquetFile, planRead, variantForms } from '@siltlake/parquet-io/internal'

/** Says whether to rewrite a file. `layout` is that of the version that is being planned. */
export type FileSelector = (file: AddFile, footer: ParquetFile, layout: TableLayout) => boolean

/** One reason to rewrite files. */
export interface Purpose {
  /** For the table's history. */
  readonly parameters: JsonObject
  /** Fails if the table's new files would be no better than the old. */
  readonly check?: (snapshot: TableSnapshot) => void
  readonly select: FileSelector
  /** No row group may be copied as it is. */
  readonly reencode: boolean
}

export const PURPOSES: Readonly<Record<string, Purpose>> = {
  purge: {
    parameters: { applyPurge: true },
    select: (file, footer, layout) => Boolean(file.deletionVector) || hasDroppedColumn(footer, layout),
    reencode: false,
  },
  shredVariant: {
    parameters: { applyShredVariant: true },
    check: checkShreds,
    select: (_, footer, layout) => variantFormsOf(footer, layout).plain > 0,
    reencode: true,
  },
  upgradeUniform: {
    parameters: { applyUpgradeUniform: true },
    check(snapshot) {
      if (icebergCompat(snapshot) === 0)
        refuse(snapshot, ICEBERG_FORMATS_KEY, `is not kept for Iceberg readers; set ${ICEBERG_FORMATS_KEY} to iceberg`)
    },
    select: (file, footer, layout) =>
      !(knownToFitIceberg(file, icebergCompat(layout)) ?? footerFitsIceberg(footer, layout)),
    reencode: true,
  },
}

/** How many of a file's VARIANT columns are shredded, and how many others could be. */
export function variantFormsOf(footer: ParquetFile, layout: TableLayout): { shredded: number; plain: number } {
  const fields = layout.dataSchema.fields.filter(({ type }) => someType(type, ({ kind }) => kind === 'variant'))
  const matchBy = layout.mapping === 'id' ? 'id' : 'name'
  return variantForms(planRead(footer, layout.toPhysical(structType(fields)), { matchBy, truncateNanos: true }))
}

function checkShreds(snapshot: TableSnapshot): void {
  const { session } = snapshot.table
  if (getSetting(session, SHREDDING_SWITCH) === false)
    refuse(snapshot, SHREDDING_SWITCH, `cannot be shredded while ${SHREDDING_SWITCH} is false`)
  if (!shredsVariants(session, snapshot))
    refuse(snapshot, SHREDDING_KEY, `does not have shredding on; set ${SHREDDING_KEY} to true first`)
}

function refuse({ location }: TableSnapshot, key: string, reason: string): never {
  throw new DeltaError('INVALID_CONFIG', `${location} ${reason}`, { table: location, key })
}

function hasDroppedColumn({ root }: ParquetFile, layout: TableLayout): boolean {
  const { properties } = layout
  // Spark leaves `_change_type` in data files that it writes beside change files.
  const hidden = [properties[ROW_ID_COLUMN_KEY], properties[ROW_VERSION_COLUMN_KEY], '_change_type']
  const known = structType([
    ...layout.toPhysical(layout.schema).fields,
    ...hidden.filter(Boolean).map((name) => field(name, { kind: 'void' })),
  ])

  function hasMore(stored: FileField, type: DataType): boolean {
    if (stored.kind === 'leaf' || stored.kind !== type.kind) return false
    if (type.kind !== 'struct') return childTypes(type).some((child, index) => hasMore(stored.children[index], child))
    return stored.children.some((child) => {
      const found = type.fields.find(({ name, metadata }) => {
        const id = layout.mapping === 'id' ? metadata[FIELD_KEYS.parquetId] : undefined
        return id === undefined ? sameName(name, child.name) : id === child.id
      })
      return !found || hasMore(child, found.type)
    })
  }
  return hasMore(root, known)
}
