import { DeltaError } from '../errors.ts'
import { encodeUtf8, quote } from '../text.ts'
import { Basic, Container } from './format.ts'
import type { Dictionary } from './keys.ts'

/** Keys of objects, which match by case, and indexes of arrays. */
export type VariantPath = readonly (string | number)[]

const STEP = /\.([^.[]+)|\[(\d+)\]|\['([^']*)'\]|\["([^"]*)"\]/y

/** Parses a path such as `$.items[0]['unit price']`. */
export function parseVariantPath(text: string): VariantPath {
  if (typeof text !== 'string') throw new DeltaError('INVALID_ARGUMENT', "A VARIANT path is a string, such as '$.a[0]'")
  const steps: (string | number)[] = []
  let at = text.startsWith('$') ? 1 : -1
  while (at > 0 && at < text.length) {
    STEP.lastIndex = at
    const match = STEP.exec(text)
    if (match) steps.push(match[1] ?? match[3] ?? match[4] ?? Number(match[2]))
    at = match && !(Number(match[2]) > 0x7fffffff) ? STEP.lastIndex : -1
  }
  if (at > 0) return steps
  const message = `${quote(text)} is not a VARIANT path, which starts with $ and goes on with .key, ['key'] or [0]`
  throw new DeltaError('INVALID_ARGUMENT', message, { value: text, condition: 'INVALID_VARIANT_GET_PATH' })
}

/** The text that `parseVariantPath` reads back. No path can name a key that has a `.` or `[` and both kinds of quote. */
export function formatVariantPath(path: VariantPath): string {
  const format = (step: string | number): string => {
    if (typeof step === 'number') return `[${step}]`
    return /^[^.[]+$/.test(step) ? `.${step}` : step.includes("'") ? `["${step}"]` : `['${step}']`
  }
  return `$${path.map(format).join('')}`
}

/** Gives where a path leads from the value at `at`, or -1 if the value has no such part. */
export type PathFinder = (keys: Dictionary, bytes: Uint8Array, at: number, limit: number) => number

/** Keys are searched in turn and not by halving, as writers have disagreed on their order. */
export function pathFinder(path: VariantPath): PathFinder {
  const steps = path.map((step) => (typeof step === 'string' ? encodeUtf8(step) : step))
  const container = new Container()
  return (keys, bytes, at, limit) => {
    for (const step of steps) {
      const isIndex = typeof step === 'number'
      if (at < limit && (bytes[at] & 3) !== (isIndex ? Basic.ARRAY : Basic.OBJECT)) return -1
      const { count, end } = container.open(bytes, at, limit)
      let index = isIndex ? step : 0
      if (!isIndex) while (index < count && !keys.is(container.id(index), step)) index++
      if (index >= count) return -1
      at = container.at(index)
      limit = end
    }
    return at
  }
}
