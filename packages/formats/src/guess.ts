import {
  arrayType,
  type DataType,
  type Field,
  field,
  formatType,
  isFloating,
  isNumeric,
  isTimestamp,
  mapType,
  sameType,
  structType,
} from '@siltlake/core/internal'
import { NumberRange } from './text/numbers.ts'

/** An inferred type, with what is needed to unite it with another file's. */
export type Guess = DataType & {
  readonly range?: NumberRange
  readonly allNull?: true
  /** Text that more rows could still show to be something else. */
  readonly open?: true
}

export const ALL_NULL: Guess = { kind: 'string', allNull: true }

export function numberGuess(range: NumberRange): Guess | undefined {
  const type = range.type()
  return type && { ...type, range }
}

/** The plain type: nullable throughout, with no field metadata. */
export function settle<T extends DataType>(type: T): T
export function settle(type: DataType): DataType {
  switch (type.kind) {
    case 'struct':
      return structType(type.fields.map((f) => field(f.name, settle(f.type))))
    case 'array':
      return arrayType(settle(type.elementType))
    case 'map':
      return mapType(settle(type.keyType), settle(type.valueType))
    case 'decimal':
      return { kind: 'decimal', precision: type.precision, scale: type.scale }
    default:
      return { kind: type.kind }
  }
}

/** A type that holds the values of both; undefined when there is none. */
export function unite(a: Guess, b: Guess): Guess | undefined {
  if (a.allNull || a.kind === 'void') return b
  if (b.allNull || b.kind === 'void') return a
  if (a.kind === 'struct' && b.kind === 'struct') {
    const fields = new Map<string, Field>()
    for (const next of [...a.fields, ...b.fields]) {
      const known = fields.get(next.name.toLowerCase())
      const type = known ? unite(known.type, next.type) : next.type
      if (!type) return undefined
      fields.set(next.name.toLowerCase(), field((known ?? next).name, type))
    }
    return structType([...fields.values()])
  }
  if (a.kind === 'array' && b.kind === 'array') {
    const element = unite(a.elementType, b.elementType)
    return element && arrayType(element)
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const [key, value] = [unite(a.keyType, b.keyType), unite(a.valueType, b.valueType)]
    return key && value && mapType(key, value)
  }
  if (sameType(a, b) && !a.range && !b.range) return a
  if (isNumeric(a) && isNumeric(b)) return uniteNumbers(a, b)
  if (a.kind === 'date' && isTimestamp(b)) return b
  return b.kind === 'date' && isTimestamp(a) ? a : undefined
}

const INTEGER_DIGITS: Partial<Record<string, number>> = { byte: 3, short: 5, integer: 10, long: 19 }

function uniteNumbers(a: Guess, b: Guess): Guess | undefined {
  const [first, second] = [INTEGER_DIGITS[formatType(a)], INTEGER_DIGITS[formatType(b)]]
  if (first && second && !a.range && !b.range) return first > second ? a : b
  // A long and a double of typed files meet as double, and the cast refuses any value that would change.
  return numberGuess(rangeOf(a).union(rangeOf(b)))
}

function rangeOf(type: Guess): NumberRange {
  if (type.range) return type.range
  const range = new NumberRange()
  if (isFloating(type)) return Object.assign(range, { fitsLong: false, wholeDigits: Infinity })
  if (type.kind !== 'decimal') return Object.assign(range, { wholeDigits: INTEGER_DIGITS[type.kind] })
  return Object.assign(range, {
    fitsLong: false,
    fitsDouble: false,
    wholeDigits: type.precision - type.scale,
    scale: type.scale,
  })
}
