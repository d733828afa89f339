import { andBits, type Bitmap, copyBits, bitmapBytes, getBit } from '../column/bitmap.ts'
import { fromScalars } from '../column/build.ts'
import {
  allocateValues,
  type Batch,
  type Column,
  isValid,
  layoutOf,
  makeColumn,
  nullColumn,
  nullCount,
} from '../column/column.ts'
import { toScalars } from '../column/scalar.ts'
import { DeltaError } from '../errors.ts'
import {
  checkNames,
  fieldIndex,
  formatPath,
  formatType,
  isNested,
  isNumeric,
  isTimestamp,
  sameType,
} from '../schema/inspect.ts'
import type { DataType, StructType } from '../schema/types.ts'
import { Decimal } from '../values/decimal.ts'
import { keyIdentity, scalarMaker, unknownColumn } from './from-values.ts'
import { valueMaker } from './to-values.ts'

type Path = readonly string[]

const WIDER: Partial<Record<string, readonly string[]>> = {
  byte: ['short', 'integer', 'long', 'float', 'double'],
  short: ['integer', 'long', 'float', 'double'],
  integer: ['long', 'double'],
  float: ['double'],
}

/**
 * Converts a column to another type, and refuses any value that would change. Struct fields match by name, ignoring
 * case; a missing one is null and an extra one an error. Nullability is not checked.
 */
export function castExactly(column: Column, type: DataType, path: Path = []): Column {
  const { type: from, length, validity, offsets } = column
  if (from.kind === 'void') return nullColumn(type, length)
  if (from.kind === 'struct' && type.kind === 'struct') {
    const children = column.children.map((child) => hideUnder(child, validity))
    return makeColumn(type, length, { validity, children: castFields(from, children, type, length, path) })
  }
  if (from.kind === type.kind && layoutOf(type) === 'list') {
    const visible = visibleElements(column)
    const cast = (index: number, to: DataType, step: string): Column =>
      castExactly(hideUnder(column.children[index], visible), to, [...path, step])
    if (type.kind === 'array')
      return makeColumn(type, length, { validity, offsets, children: [cast(0, type.elementType, 'element')] })
    if (type.kind === 'map') {
      const children = [cast(0, type.keyType, 'key'), cast(1, type.valueType, 'value')]
      const map = makeColumn(type, length, { validity, offsets, children })
      if (!sameType(column.children[0].type, type.keyType)) checkKeysDiffer(map, path)
      return map
    }
  }
  if (sameType(from, type) || sameBits(from, type)) return { ...column, type }
  if (WIDER[from.kind]?.includes(type.kind)) return widen(column, type)
  if (nullCount(column) === length) return nullColumn(type, length)
  if (!convertible(from, type)) {
    const name = formatPath(path)
    throw new DeltaError(
      'SCHEMA_MISMATCH',
      `The column ${name} is ${formatType(type)}, but the data has ${formatType(from)}`,
      { column: name },
    )
  }
  const [toValue, toScalar] = [valueMaker(from), scalarMaker(type, path)]
  return fromScalars(
    type,
    toScalars(column).map((scalar) => toScalar(exactNumber(toValue(scalar)))),
  )
}

export function castBatchExactly(batch: Batch, schema: StructType): Batch {
  return { schema, length: batch.length, columns: castFields(batch.schema, batch.columns, schema, batch.length, []) }
}

function castFields(
  from: StructType,
  columns: readonly Column[],
  to: StructType,
  length: number,
  path: Path,
): Column[] {
  checkNames(from)
  const placed = new Map<number, Column>()
  from.fields.forEach(({ name }, index) => {
    const position = to.fields[index]?.name === name ? index : fieldIndex(to, name)
    if (position < 0) throw unknownColumn(to, path, name)
    placed.set(position, columns[index])
  })
  return to.fields.map(({ name, type }, position) => {
    const column = placed.get(position)
    return column ? castExactly(column, type, [...path, name]) : nullColumn(type, length)
  })
}

/** Different keys can convert to the same one, as '1' and '01' do. */
function checkKeysDiffer(map: Column, path: Path): void {
  const keys = toScalars(map.children[0]).map(keyIdentity)
  for (let row = 0; row < map.length; row++) {
    const own = keys.slice(map.offsets[row], map.offsets[row + 1])
    if (!isValid(map, row) || new Set(own).size === own.length) continue
    const column = formatPath(path)
    const message = `The map ${column} has keys that are the same as ${formatType(map.children[0].type)}`
    throw new DeltaError('INVALID_VALUE', message, { column })
  }
}

/** Makes a child null wherever it cannot be seen, so that leftovers there fail no cast. */
function hideUnder(child: Column, visible: Bitmap | null): Column {
  return visible === null ? child : { ...child, validity: andBits(visible, child.validity, child.length) }
}

/** The elements of an array or map column that lie under no null; null when that is all of them. */
export function visibleElements({ validity, offsets, length }: Column): Bitmap | null {
  if (validity === null) return null
  let hidden = false
  for (let row = 0; row < length && !hidden; row++) hidden = offsets[row + 1] > offsets[row] && !getBit(validity, row)
  if (!hidden) return null
  const visible = new Uint8Array(bitmapBytes(offsets[length]))
  for (let row = 0; row < length; row++) {
    if (getBit(validity, row)) copyBits(null, offsets[row + 1] - offsets[row], visible, offsets[row])
  }
  return visible
}

function sameBits(from: DataType, to: DataType): boolean {
  if (from.kind === 'decimal' && to.kind === 'decimal') return from.scale === to.scale && from.precision <= to.precision
  return isTimestamp(from) && isTimestamp(to)
}

function convertible(from: DataType, to: DataType): boolean {
  const isTime = (type: DataType): boolean => type.kind === 'date' || isTimestamp(type)
  if (from.kind === 'string') return !isNested(to) && to.kind !== 'binary' && to.kind !== 'variant'
  return (isNumeric(from) && isNumeric(to)) || (isTime(from) && isTime(to))
}

function widen({ values, length, validity }: Column, type: DataType): Column {
  const wide = allocateValues(type, length)
  if (wide instanceof BigInt64Array) for (let row = 0; row < length; row++) wide[row] = BigInt(values[row])
  else wide.set(values as Int32Array)
  return makeColumn(type, length, { validity, values: wide })
}

/** A typed column's large double is the number that was meant, unlike a JS number past 2^53. */
function exactNumber(value: unknown): unknown {
  return typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value)
    ? new Decimal(BigInt(value), 0)
    : value
}
