import {
  Basic,
  type Column,
  columnBytes,
  getBit,
  isValid,
  makeColumn,
  pathFinder,
  type StructType,
  type VariantPath,
} from '@siltlake/core/internal'
import { childNamed, GroupWriter } from './group-writer.ts'
import { FORECAST_ROWS, TYPED_VALUE, VALUE } from './layout.ts'
import { PartOutput, WholeOutput } from './unshred-output.ts'

/** Writes the part of a variant that lies in one row of a group; false if it is missing. */
type PartWriter = (row: number) => boolean

/** The variants that a struct of `value` and `typed_value` holds. They share the metadata. */
export function unshredColumn(stored: Column, metadata: Column): Column {
  const { length, validity } = stored
  const output = new WholeOutput(metadata)
  const writer = new GroupWriter(stored, output)
  const offsets = new Int32Array(length + 1)
  for (let row = 0; row < length; offsets[++row] = output.out.length) {
    if (row === FORECAST_ROWS) output.out.expect(length / row, columnBytes(stored))
    if (!isValid(stored, row)) continue
    output.openRow(row)
    writer.writeOrNull(row)
  }
  const value = makeColumn(metadata.type, length, { values: output.out.finish(), offsets })
  return makeColumn({ kind: 'variant' }, length, { validity, children: [metadata, value] })
}

/**
 * Their parts at a path, which are null where there is none. It needs only the columns on the path, and asks for the
 * metadata only if an encoded object or array is met.
 */
export function unshredPath(stored: Column, metadata: () => Column, path: VariantPath): Column {
  const output = new PartOutput(metadata)
  const builder = output.keys
  const write = pathWriter(stored, path, output)
  for (let row = 0; row < stored.length; row++) {
    if (isValid(stored, row) && write(row)) builder.endRow()
    else builder.nullRow()
  }
  return builder.finish()
}

/** The parts of a variant column at a path; null where there is none. */
export function extractPath(column: Column, path: VariantPath): Column {
  if (path.length === 0) return column
  const [metadata, value] = column.children
  const type: StructType = { kind: 'struct', fields: [{ name: VALUE, type: value.type, nullable: true, metadata: {} }] }
  return unshredPath({ ...column, type, children: [value] }, () => metadata, path)
}

function pathWriter(group: Column, path: VariantPath, output: PartOutput): PartWriter {
  if (path.length === 0) {
    const writer = new GroupWriter(group, output)
    return (row) => getBit(writer.present, row) && (writer.write(row), true)
  }
  const [step, ...rest] = path
  const [value, typed] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
  const fromValue = value ? encodedPathWriter(value, path, output) : (): boolean => false
  const isIndex = typeof step === 'number'
  if (typed?.type.kind !== (isIndex ? 'array' : 'struct')) return fromValue
  const inner = isIndex ? typed.children[0] : childNamed(typed, step)
  if (!inner) return fromValue
  if (!isIndex) {
    const write = pathWriter(inner, rest, output)
    return (row) => (isValid(typed, row) ? isValid(inner, row) && write(row) : fromValue(row))
  }
  const write = rest.length === 0 ? elementWriter(inner, output) : pathWriter(inner, rest, output)
  const { offsets } = typed
  return (row) =>
    isValid(typed, row) ? offsets[row] + step < offsets[row + 1] && write(offsets[row] + step) : fromValue(row)
}

function elementWriter(group: Column, output: PartOutput): PartWriter {
  const writer = new GroupWriter(group, output)
  return (row) => (writer.writeOrNull(row), true)
}

function encodedPathWriter(value: Column, path: VariantPath, output: PartOutput): PartWriter {
  const find = pathFinder(path)
  const { offsets } = value
  const bytes = value.values as Uint8Array
  return (row) => {
    if (!isValid(value, row) || (bytes[offsets[row]] & 3) < Basic.OBJECT) return false
    const at = find(output.storedKeys(), bytes, offsets[row], offsets[row + 1])
    if (at >= 0) output.copy(bytes, at, offsets[row + 1])
    return at >= 0
  }
}
