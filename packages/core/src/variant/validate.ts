import { viewOf } from '../bytes.ts'
import { MAX_PRECISION } from '../schema/types.ts'
import { fitsPrecision } from '../values/numbers.ts'
import { isAsciiRange, isUtf8Range } from './byte-buffer.ts'
import {
  Basic,
  checkRoom,
  checkVariantDepth,
  checkVariantSize,
  Container,
  malformedVariant,
  Tag,
  valueEnd,
} from './format.ts'
import { Dictionary } from './keys.ts'
import { readUnscaled } from './primitive.ts'
import { duplicateKey } from './value-writer.ts'

/** One for each depth. */
const containers: Container[] = []

/** Throws unless the bytes are a whole, well-formed variant within the limits. */
export function checkVariant(metadata: Uint8Array, value: Uint8Array): void {
  checkVariantSize(Math.max(metadata.length, value.length))
  const keys = new Dictionary().open(metadata)
  checkKeys(keys)
  checkValue(keys, value, viewOf(value), 0, value.length)
}

export function checkKeys(keys: Dictionary): void {
  for (let id = 0; id < keys.size; id++)
    if (!isUtf8Range(keys.bytes, keys.start(id), keys.end(id))) throw malformedVariant('a key is not UTF-8')
}

/** Gives the size of the value. `view` is of `bytes`. */
export function checkValue(
  keys: Dictionary,
  bytes: Uint8Array,
  view: DataView,
  at: number,
  limit: number,
  depth = 0,
): number {
  const tag = bytes[at]
  if (at < limit && (tag & 3) >= Basic.OBJECT) return checkContainer(keys, bytes, view, at, limit, depth + 1)
  const end = valueEnd(bytes, at, limit)
  if ((tag & 3) === Basic.SHORT_STRING || tag === Tag.STRING) {
    checkText(bytes, view, at + (tag === Tag.STRING ? 5 : 1), end)
  } else if (tag >= Tag.DECIMAL4 && tag <= Tag.DECIMAL16) {
    const isTooLong = tag === Tag.DECIMAL16 && !fitsPrecision(readUnscaled(view, at), MAX_PRECISION)
    if (isTooLong || bytes[at + 1] > MAX_PRECISION) throw malformedVariant('a decimal has over 38 digits')
  }
  return end - at
}

export function checkText(bytes: Uint8Array, view: DataView, start: number, end: number): void {
  if (!isAsciiRange(view, start, end) && !isUtf8Range(bytes, start, end))
    throw malformedVariant('a string is not UTF-8')
}

function checkContainer(
  keys: Dictionary,
  bytes: Uint8Array,
  view: DataView,
  at: number,
  limit: number,
  depth: number,
): number {
  checkVariantDepth(depth)
  const container = (containers[depth] ??= new Container()).open(bytes, at, limit)
  const { count, end } = container
  let room = end - container.start
  for (let i = 0; i < count; i++) checkRoom((room -= checkValue(keys, bytes, view, container.at(i), end, depth)))
  if ((bytes[at] & 3) === Basic.OBJECT) checkDistinct(keys, container)
  return end - at
}

/** For each of the low ids, the last object that had it. */
const lastObjects = new Float64Array(4096)
let objects = 0

/** Checks an object's keys. Any order is taken, as Spark has sorted them by their UTF-16 form. */
export function checkDistinct(keys: Dictionary, object: Container): void {
  if (!keys.isDistinct || keys.size > lastObjects.length) return compareKeys(keys, object)
  const serial = ++objects
  for (let i = 0; i < object.count; i++) {
    const id = object.id(i)
    if (id >= keys.size || lastObjects[id] === serial) return compareKeys(keys, object)
    lastObjects[id] = serial
  }
}

function compareKeys(keys: Dictionary, object: Container): void {
  if (object.count === 0) return
  keys.end(object.id(0))
  let sorted = 1
  while (sorted < object.count && keys.compare(object.id(sorted - 1), object.id(sorted)) < 0) sorted++
  if (sorted === object.count) return
  const seen = new Set<string>()
  for (let i = 0; i < object.count; i++) {
    const name = keys.name(object.id(i))
    if (seen.has(name)) throw duplicateKey(name)
    seen.add(name)
  }
}
