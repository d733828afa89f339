// A part that is only ever cast to one type need not become a variant, where a shredded column holds it as that type.
import {
  allocateValues,
  andBits,
  type Bitmap,
  type Column,
  type DataType,
  field,
  isIntegral,
  makeColumn,
  nullColumn,
  nullCount,
  structType,
  type StructType,
  type VariantPath,
} from '@siltlake/core/internal'
import { childNamed } from './group-writer.ts'
import { TAG_KEY, TYPED_VALUE, VALUE } from './layout.ts'
import { unshredPath } from './unshred.ts'

const VARIANT = { kind: 'variant' } as const
/** A variant of one of these types is cast to it unchanged. */
const KEPT_KINDS = ['boolean', 'string', 'double', 'date', 'timestamp', 'timestamp_ntz']

/** The type in which `readPart` gives a part that is to be cast to `type`: each row is in `typed_value` or in `value`. */
export function castPartType(type: DataType): StructType | undefined {
  const fits = isIntegral(type) || KEPT_KINDS.includes(type.kind)
  return fits ? structType([field(TYPED_VALUE, type), field(VALUE, VARIANT)]) : undefined
}

/** As `unshredPath`, in `type`, which is a variant or what `castPartType` gave. */
export function readPart(stored: Column, metadata: () => Column, path: VariantPath, type: DataType): Column {
  if (type.kind !== 'struct') return unshredPath(stored, metadata, path)
  const { length } = stored
  const to = type.fields[0].type
  const leaf = typedLeaf(stored, path)
  const typed = leaf && (leaf.type.kind === to.kind ? { ...leaf, type: to } : withWidth(leaf, to))
  const children = typed
    ? [typed, nullColumn(VARIANT, length)]
    : [nullColumn(to, length), unshredPath(stored, metadata, path)]
  return makeColumn(type, length, { children })
}

/** The typed column at a path, if nothing on the way to it is encoded. */
function typedLeaf(stored: Column, path: VariantPath): Column | undefined {
  const { length } = stored
  let validity: Bitmap | null = null
  for (let group: Column | undefined = stored, depth = 0; group; depth++) {
    const [value, typed]: (Column | undefined)[] = [childNamed(group, VALUE), childNamed(group, TYPED_VALUE)]
    if (!typed || (value && nullCount(value) < length)) return undefined
    validity = andBits(andBits(validity, group.validity, length), typed.validity, length)
    const step = path.at(depth)
    const isTagged = (group.type as StructType).fields.some(({ metadata }) => TAG_KEY in metadata)
    if (step === undefined) return isTagged ? undefined : { ...typed, validity }
    group = typeof step === 'string' && typed.type.kind === 'struct' ? childNamed(typed, step) : undefined
  }
  return undefined
}

/** Integers as those of another width. Undefined for other types, and unless all fit. */
function withWidth({ type, length, validity, values }: Column, to: DataType): Column | undefined {
  if (!isIntegral(type) || !isIntegral(to)) return undefined
  const numbers = values instanceof BigInt64Array ? lowWords(values) : values
  if (!numbers) return undefined
  const result = allocateValues(to, length)
  if (result instanceof BigInt64Array) {
    const words = new Int32Array(result.buffer)
    for (let row = 0; row < length; row++) words[2 * row + 1] = (words[2 * row] = numbers[row]) >> 31
  } else {
    result.set(numbers)
    if (result.BYTES_PER_ELEMENT < numbers.BYTES_PER_ELEMENT)
      for (let row = 0; row < length; row++) if (result[row] !== numbers[row]) return undefined
  }
  return makeColumn(to, length, { validity, values: result })
}

function lowWords({ buffer, byteOffset, length }: BigInt64Array): Int32Array | undefined {
  const words = new Int32Array(buffer, byteOffset, 2 * length)
  const low = new Int32Array(length)
  for (let row = 0; row < length; row++) if ((low[row] = words[2 * row]) >> 31 !== words[2 * row + 1]) return undefined
  return low
}
