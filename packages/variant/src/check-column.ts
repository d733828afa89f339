import {
  andBits,
  type Bitmap,
  checkValue,
  checkVariantSize,
  childTypes,
  type Column,
  type DataType,
  inVariantColumn,
  isValid,
  malformedVariant,
  someType,
  viewOf,
  visibleElements,
} from '@siltlake/core/internal'
import { NumberedKeys } from './numbered-keys.ts'

export function hasVariant(type: DataType): boolean {
  return someType(type, ({ kind }) => kind === 'variant')
}

/** Throws unless each variant in the column is well formed. `type` has the column's shape, and names it in errors. */
export function checkVariants(
  column: Column,
  type: DataType,
  path: readonly string[],
  above: Bitmap | null = null,
): void {
  if (!hasVariant(type)) return
  const validity = andBits(above, column.validity, column.length)
  if (type.kind === 'variant') {
    try {
      return checkRows({ ...column, validity })
    } catch (error) {
      throw inVariantColumn(error, path)
    }
  }
  const visible = type.kind === 'struct' ? validity : visibleElements({ ...column, validity })
  childTypes(type).forEach((child, index) => {
    const inner = type.kind === 'struct' ? [...path, type.fields[index].name] : path
    checkVariants(column.children[index], child, inner, visible)
  })
}

function checkRows(column: Column): void {
  const [metadata, { values }] = column.children
  const keys = new NumberedKeys(metadata)
  const view = viewOf(values)
  forEachVariant(column, keys, (_, start, end) => checkValue(keys, values as Uint8Array, view, start, end))
}

/** Visits the rows that are not null, with `keys` open and checked, and the range of the value. */
export function forEachVariant(
  column: Column,
  keys: NumberedKeys,
  visit: (row: number, start: number, end: number) => void,
): void {
  const [metadata, value] = column.children
  const { offsets } = value
  for (let row = 0; row < column.length; row++) {
    if (!isValid(column, row)) continue
    if (!isValid(metadata, row) || !isValid(value, row)) throw malformedVariant('its metadata or its value is null')
    checkVariantSize(offsets[row + 1] - offsets[row])
    keys.openRow(row)
    visit(row, offsets[row], offsets[row + 1])
  }
}
