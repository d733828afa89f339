import {
  type DataType,
  DeltaError,
  isNumeric,
  JsonNumber,
  keyIdentity,
  type MapType,
  quote,
  type Scalar,
  type StructType,
  Variant,
} from '@siltlake/core/internal'
import { cellParser, type Spelling } from '../text/cells.ts'
import { type Json, jsonText, Members } from './parser.ts'

type Path = readonly string[]
type Convert = (value: Json) => Scalar

/** A value that its type cannot hold. The reader adds the file and the line. */
export class Misfit extends Error {
  readonly path: Path
  readonly type: DataType
  readonly value: Json

  constructor(path: Path, type: DataType, value: Json, why = '') {
    super(why)
    this.path = path
    this.type = type
    this.value = value
  }
}

/** Takes a member of a struct that becomes null, or that has no field and so no `misfit`. */
export type Rescue = (path: Path, value: Json, misfit?: Misfit) => void

/** Converts JSON to a type without loss, or throws `Misfit`. `spelling` applies to strings alone. */
export function jsonConverter(type: DataType, spelling: Spelling, path: Path, rescue?: Rescue): Convert {
  const convert =
    type.kind === 'struct' ? structConverter(type, spelling, path, rescue) : presentConverter(type, spelling, path)
  return (value) => {
    const scalar = value === null ? null : convert(value)
    if (scalar === undefined) throw new Misfit(path, type, value)
    return scalar
  }
}

function presentConverter(type: DataType, spelling: Spelling, path: Path): (value: Json) => Scalar | undefined {
  switch (type.kind) {
    case 'map':
      return mapConverter(type, spelling, path)
    case 'array': {
      const element = jsonConverter(type.elementType, spelling, [...path, 'element'])
      return (value) => (Array.isArray(value) ? value.map(element) : undefined)
    }
    case 'variant':
      return (value) => {
        try {
          return variantOf(jsonText(value))
        } catch (error) {
          throw error instanceof DeltaError ? new Misfit(path, type, value, error.message) : error
        }
      }
    case 'string':
      return (value) =>
        typeof value === 'string'
          ? value
          : typeof value === 'boolean' || value instanceof JsonNumber
            ? String(value)
            : undefined
    default: {
      const fromString = cellParser(type, spelling)
      const fromNumber = isNumeric(type) ? cellParser(type, { stated: false }) : undefined
      return (value) => {
        if (value instanceof JsonNumber) return fromNumber?.(value.text)
        if (typeof value === 'string') return fromString(value)
        return typeof value === 'boolean' && type.kind === 'boolean' ? value : undefined
      }
    }
  }
}

export function variantOf(json: string): Scalar {
  const { metadata, value } = Variant.parse(json)
  return [metadata, value]
}

/** An array or a map is rescued whole, as a path cannot name a place inside it. */
function memberConverter(type: DataType, spelling: Spelling, path: Path, rescue: Rescue | undefined): Convert {
  const convert = jsonConverter(type, spelling, path, rescue)
  if (!rescue) return convert
  return (value) => {
    try {
      return convert(value)
    } catch (error) {
      if (!(error instanceof Misfit)) throw error
      rescue(path, value, error)
      return null
    }
  }
}

function structConverter(
  type: StructType,
  spelling: Spelling,
  path: Path,
  rescue: Rescue | undefined,
): (value: Json) => Scalar | undefined {
  const converters = type.fields.map((f) => memberConverter(f.type, spelling, [...path, f.name], rescue))
  const positions = new Map(type.fields.map((f, position) => [f.name.toLowerCase(), position]))
  const nulls: Scalar[] = type.fields.map(() => null)
  const filledBy = new Float64Array(nulls.length)
  const lastKeys: string[] = []
  const lastPositions: number[] = []
  let objects = 0
  return (value) => {
    if (!(value instanceof Members)) return undefined
    const { keys, values } = value
    const scalars = nulls.slice()
    objects++
    for (let at = 0; at < keys.length; at++) {
      if (keys[at] !== lastKeys[at]) {
        const found = positions.get(keys[at].toLowerCase())
        if (found === undefined) {
          if (!rescue) throw new Misfit(path, type, value, `it has no field ${quote(keys[at])}`)
          if (values[at] !== null) rescue([...path, keys[at]], values[at])
          continue
        }
        lastKeys[at] = keys[at]
        lastPositions[at] = found
      }
      const position = lastPositions[at]
      if (filledBy[position] === objects)
        throw new Misfit(path, type, value, `the key ${quote(keys[at])} appears twice, as names ignore case`)
      filledBy[position] = objects
      scalars[position] = converters[position](values[at])
    }
    return scalars
  }
}

/** From an object, or from an array of `[key, value]` pairs. */
function mapConverter(type: MapType, spelling: Spelling, path: Path): (value: Json) => Scalar | undefined {
  const toKey = jsonConverter(type.keyType, spelling, [...path, 'key'])
  const toValue = jsonConverter(type.valueType, spelling, [...path, 'value'])
  const isPair = (item: Json): item is Json[] => Array.isArray(item) && item.length === 2 && item[0] !== null
  return (value) => {
    const pairs = value instanceof Members ? value.keys.map((key, at) => [key, value.values[at]]) : value
    if (!Array.isArray(pairs) || !pairs.every(isPair)) return undefined
    const entries = pairs.map((pair) => [toKey(pair[0]), toValue(pair[1])])
    const keys = entries.map(([key]) => keyIdentity(key))
    if (new Set(keys).size < keys.length) throw new Misfit(path, type, value, 'a key appears twice')
    return entries
  }
}
