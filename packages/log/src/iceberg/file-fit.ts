import { type DataType, type Field, FIELD_KEYS, sameName, someType, type StructType } from '@siltlake/core/internal'
import type { FileField, ParquetFile } from '@siltlake/parquet-io/internal'
import type { AddFile, StringMap } from '../actions/actions.ts'
import type { TableLayout } from '../layout.ts'
import { isIcebergPromotion } from './check-definition.ts'
import { icebergCompat } from './compat.ts'
import { type NestedIds, nestedIdsOf, nestedSteps } from './nested-ids.ts'

/** As in Spark, on each file that was written by the rules of an icebergCompat feature. */
const COMPAT_TAG = 'ICEBERG_COMPAT_VERSION'

/** The tags that a table's new data files get for Iceberg's sake. */
export function icebergTags(layout: TableLayout): StringMap | undefined {
  const version = icebergCompat(layout)
  return version > 0 ? { [COMPAT_TAG]: String(version) } : undefined
}

/** Whether Iceberg readers would find the same rows in a file as Delta readers. Undefined if only its footer can tell. */
export function knownToFitIceberg({ deletionVector, tags }: AddFile, compat: number): boolean | undefined {
  if (deletionVector && compat < 3) return false
  return tags?.[COMPAT_TAG] === undefined ? undefined : true
}

/** Iceberg finds columns by field id or, in a file that has no ids at all, by their exact physical names. */
export function footerFitsIceberg({ root, hasFieldIds, keyValues }: ParquetFile, layout: TableLayout): boolean {
  function forDelta(stored: readonly FileField[], f: Field): FileField | undefined {
    return stored.find(({ id, name }) =>
      layout.mapping === 'id' ? id === f.metadata[FIELD_KEYS.columnId] : sameName(name, layout.physicalName(f)),
    )
  }

  function structFits(stored: readonly FileField[], { fields }: StructType): boolean {
    return fields.every((f) => {
      const found = stored.find(({ id, name }) =>
        hasFieldIds ? id === f.metadata[FIELD_KEYS.columnId] : name === layout.physicalName(f),
      )
      return found === forDelta(stored, f) && (!found || typeFits(found, f.type, nestedIdsOf(f), ''))
    })
  }

  function typeFits(stored: FileField, type: DataType, ids: NestedIds, prefix: string): boolean {
    if (stored.kind === 'leaf') {
      const { own, form } = stored.type
      return !form && own !== undefined && isIcebergPromotion(own, type)
    }
    if (stored.kind === 'struct')
      return type.kind === 'struct' ? structFits(stored.children, type) : hasFieldIds && stored.isVariant
    return (
      stored.kind === type.kind &&
      nestedSteps(type).every(([step, inner], index) => {
        const child = stored.children[index]
        const isFound = hasFieldIds ? child?.id === ids[prefix + step] : child?.name === step
        return isFound && typeFits(child, inner, ids, `${prefix}${step}.`)
      })
    )
  }

  const hasTimes = someType(layout.schema, ({ kind }) => kind === 'date' || kind === 'timestamp')
  return (
    !(hasTimes && keyValues.has('org.apache.spark.legacyDateTime')) &&
    layout.partitionFields.every((f) => forDelta(root.children, f)) &&
    structFits(root.children, layout.schema)
  )
}
