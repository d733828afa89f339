import { mutateBytes, oneOf, type Random } from '@siltlake/testkit'

const ODD = [null, true, '', 'x', '__proto__', '%', '../..', 'a:/', '{', '{}', '\0', [], [null], {}, { x: {} }]
const NUMBERS = [0, -1, 0.5, 1, 7, 2 ** 31, 2 ** 34, 2 ** 53, 1e19, 1e300, -1e300]
const DEEP = '['.repeat(20_000) + ']'.repeat(20_000)

/** Changes one member, which may be in the JSON that a string holds, as with statistics and schemas. */
function mutateValue(value: unknown, random: Random): unknown {
  if (typeof value === 'string' && /^\{".*\}$/.test(value) && random(10))
    return JSON.stringify(mutateValue(JSON.parse(value), random))
  if (typeof value === 'string' && random(2))
    return random(2)
      ? Buffer.from(mutateBytes(Buffer.from(value), random, true)).toString()
      : String(oneOf(random, [...NUMBERS, 'variant', 'long', 'decimal(99,1)', 'void', 'date']))
  if (typeof value === 'number' && random(4)) return oneOf(random, NUMBERS)
  if (typeof value !== 'object' || !value || Object.keys(value).length === 0 || !random(15))
    return random(20) ? oneOf(random, [...ODD, undefined, 3]) : 'DEEP'
  const copy: any = Array.isArray(value) ? [...value] : { ...value }
  // Large members have more in them to change.
  const keys = Object.keys(copy).flatMap((key) => Array<string>(1 + (JSON.stringify(copy[key]).length >> 6)).fill(key))
  const key = oneOf(random, keys)
  copy[key] = mutateValue(copy[key], random)
  return copy
}

/** Mostly keeps lines of JSON well-formed, so that the change reaches the code behind the parser. */
export function mutateJsonLines(bytes: Uint8Array, random: Random): Uint8Array {
  if (!random(8)) return mutateBytes(bytes, random, true)
  const lines = Buffer.from(bytes).toString().trim().split('\n')
  const at = random(lines.length)
  if (!random(15)) lines.splice(at, 1, ...(random(2) ? [] : [lines[at], lines[at]]))
  else lines[at] = JSON.stringify(mutateValue(JSON.parse(lines[at]), random)) ?? ''
  return Buffer.from(lines.join('\n').replaceAll('\\"DEEP\\"', DEEP).replaceAll('"DEEP"', DEEP))
}
