import {
  childTypes,
  type DataType,
  type Field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isNested,
  quote,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import { constraintsOf, isWidening, supports, type TableLayout } from '@siltlake/log/internal'

/** With `evolved`, nullable columns may have been added since, or mapped ones dropped. */
type Columns = 'same' | 'evolved'

/** Why the files written under one definition may be misread, or break a rule, under another. Undefined if they fit. */
export function misfit(written: TableLayout, next: TableLayout, columns: Columns): string | undefined {
  const partitioning = (layout: TableLayout): string =>
    JSON.stringify(layout.partitionFields.map((field) => layout.physicalName(field)))
  if (partitioning(written) !== partitioning(next)) return 'the partition columns differ'
  if ((written.mapping === 'id') !== (next.mapping === 'id')) return 'the column mapping differs'
  if (supports(written.protocol, 'variantShredding') && !supports(next.protocol, 'variantShredding'))
    return 'they may be shredded, and the table has dropped the feature variantShredding'
  const checked = new Set(constraintsOf(written).map(({ sql }) => sql))
  const unchecked = constraintsOf(next).find(({ sql }) => !checked.has(sql))
  if (unchecked) return `they were not checked against the constraint ${quote(unchecked.name)}`

  function inStruct(from: StructType, to: StructType, parents: readonly string[]): string | undefined {
    const stored = new Map(from.fields.map((field) => [written.physicalName(field), field]))
    for (const field of to.fields) {
      const path = [...parents, field.name]
      const old = stored.get(next.physicalName(field))
      stored.delete(next.physicalName(field))
      const needsValue = !field.nullable || FIELD_KEYS.generatedAs in field.metadata
      if (!old && (columns === 'same' || needsValue)) return `they lack the column ${formatPath(path)}`
      const reason = old && inField(old, field, path)
      if (reason) return reason
    }
    const [lost] = stored.values()
    // An overwrite of the schema gives every column a new physical name, which is no drop.
    const dropped = columns === 'evolved' && next.mapping !== 'none' && stored.size < from.fields.length
    return lost && !dropped ? `they have the column ${formatPath([...parents, lost.name])}` : undefined
  }

  function inField(from: Field, to: Field, path: readonly string[]): string | undefined {
    if (from.nullable && !to.nullable) return `${formatPath(path)} may hold nulls`
    if (longestText(from) > longestText(to)) return `${formatPath(path)} may hold longer text`
    return inType(from.type, to.type, path)
  }

  function inType(from: DataType, to: DataType, path: readonly string[]): string | undefined {
    if (from.kind === 'struct' && to.kind === 'struct') return inStruct(from, to, path)
    if (isNested(from) && from.kind === to.kind) {
      if (holdsNulls(from) && !holdsNulls(to)) return `${formatPath(path)} may hold nulls`
      const inner = childTypes(to)
      return childTypes(from)
        .map((child, index) => inType(child, inner[index], path))
        .find(Boolean)
    }
    const widened = columns === 'evolved' && isWidening(from, to) && widensFiles(next, to)
    if (sameType(from, to) || from.kind === 'void' || widened) return undefined
    return `${formatPath(path)} is ${formatType(from)} in them, not ${formatType(to)}`
  }

  return inStruct(written.schema, next.schema, [])
}

/** Parquet stores the three small integers alike, so they need no feature. */
function widensFiles({ protocol }: TableLayout, to: DataType): boolean {
  return to.kind === 'short' || to.kind === 'integer' || supports(protocol, 'typeWidening')
}

function holdsNulls(type: DataType): boolean {
  return type.kind === 'array' ? type.containsNull : type.kind === 'map' && type.valueContainsNull
}

function longestText({ metadata }: Field): number {
  const declared = metadata[FIELD_KEYS.charType]
  return Number((typeof declared === 'string' ? /char\((\d+)\)/i.exec(declared)?.[1] : undefined) ?? Infinity)
}
