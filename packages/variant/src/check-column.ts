import {
  andBits,
  type Bitmap,
  checkKeys,
  checkValue,
  checkVariantSize,
  childTypes,
  type Column,
  type DataType,
  Dictionary,
  getBit,
  inVariantColumn,
  isValid,
  malformedVariant,
  someType,
  visibleElements,
} from '@siltlake/core/internal'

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

function checkRows({ validity, length, children: [metadata, value] }: Column): void {
  const keys = new Dictionary()
  for (let row = 0; row < length; row++) {
    if (validity && !getBit(validity, row)) continue
    if (!isValid(metadata, row) || !isValid(value, row)) throw malformedVariant('its metadata or its value is null')
    const start = metadata.offsets[row]
    const end = metadata.offsets[row + 1]
    checkVariantSize(Math.max(end - start, value.offsets[row + 1] - value.offsets[row]))
    checkKeys(keys.open(metadata.values as Uint8Array, start, end))
    checkValue(keys, value.values as Uint8Array, value.offsets[row], value.offsets[row + 1])
  }
}
