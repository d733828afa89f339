import { DeltaError } from './errors.ts'
import { setOwn } from './records.ts'
import { hasTag } from './values/brand.ts'

/** A JSON number that a double cannot hold, as it was written. */
export class JsonNumber {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }

  toString(): string {
    return this.text
  }

  get [Symbol.toStringTag](): 'Siltlake.JsonNumber' {
    return 'Siltlake.JsonNumber'
  }

  static [Symbol.hasInstance](value: unknown): boolean {
    return hasTag(value, 'Siltlake.JsonNumber')
  }
}

/** Whole numbers beyond 2^53 are `bigint`; other numbers with more digits than a double keeps are `JsonNumber`. */
export type JsonValue = null | boolean | number | bigint | string | JsonNumber | readonly JsonValue[] | JsonObject

export interface JsonObject {
  readonly [key: string]: JsonValue | undefined
}

export const MAX_JSON_DEPTH = 1000

const MAY_LOSE_DIGITS = /[\d.]{16}|\d[eE][-+]?\d{3}/
const TOKEN = /[\s,:]*(?:([[\]{}"])|(true|false|null)|([-+.\deE]+))/y

/** `JSON.parse` that loses no digit. Throws `SyntaxError` as that does. */
export function parseJson(text: string): JsonValue {
  const parsed = JSON.parse(text) as JsonValue
  return MAY_LOSE_DIGITS.test(text) ? parseValidJson(text) : parsed
}

function parseValidJson(text: string): JsonValue {
  const CLOSE = undefined
  let at = 0

  function next(depth: number): JsonValue | typeof CLOSE {
    checkJsonDepth(depth)
    TOKEN.lastIndex = at
    const [, mark, word, digits] = TOKEN.exec(text) as RegExpExecArray
    at = TOKEN.lastIndex
    if (digits) return exactNumber(digits)
    if (word) return word === 'null' ? null : word === 'true'
    if (mark === '"') {
      const start = at - 1
      while (text[at] !== '"') at += text[at] === '\\' ? 2 : 1
      return JSON.parse(text.slice(start, ++at)) as string
    }
    if (mark === '[') {
      const items: JsonValue[] = []
      for (let item; (item = next(depth + 1)) !== CLOSE;) items.push(item)
      return items
    }
    if (mark !== '{') return CLOSE
    const object: Record<string, JsonValue | undefined> = {}
    for (let key; (key = next(depth + 1)) !== CLOSE;) setOwn(object, key as string, next(depth + 1))
    return object
  }

  return next(0) as JsonValue
}

function exactNumber(text: string): number | bigint | JsonNumber {
  const value = Number(text)
  if (!MAY_LOSE_DIGITS.test(text)) return value
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(value) ? value : BigInt(text)
  return String(value) === text ? value : new JsonNumber(text)
}

/** `JSON.stringify` for plain data that may hold `bigint` and `JsonNumber`. Undefined members are left out. */
export function stringifyJson(value: unknown): string {
  return stringifyAt(value, 0)
}

function checkJsonDepth(depth: number): void {
  if (depth > MAX_JSON_DEPTH) throw new DeltaError('LIMIT_EXCEEDED', `JSON is nested over ${MAX_JSON_DEPTH} deep`)
}

function stringifyAt(value: unknown, depth: number): string {
  checkJsonDepth(depth)
  if (typeof value === 'bigint' || value instanceof JsonNumber) return value.toString()
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null'
  if (Array.isArray(value)) return `[${value.map((item) => stringifyAt(item, depth + 1)).join(',')}]`
  let members = ''
  for (const [key, member] of Object.entries(value)) {
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${stringifyAt(member, depth + 1)}`
  }
  return `{${members}}`
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof JsonNumber)
}
