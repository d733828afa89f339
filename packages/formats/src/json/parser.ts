import { JsonNumber, MAX_TYPE_DEPTH, quote } from '@siltlake/core/internal'

/** An object's members in order. Keys are unique, and are never used as property names. */
export class Members {
  readonly keys: string[] = []
  readonly values: Json[] = []
}

/** Every number stays as it was written. */
export type Json = null | boolean | string | JsonNumber | Members | Json[]

/** Text that is not JSON, or that ends too soon. */
export class JsonFault extends Error {
  readonly at: number
  readonly kind: 'invalid' | 'unfinished' | 'too deep'

  constructor(message: string, at: number, kind: JsonFault['kind'] = 'invalid') {
    super(message)
    this.at = at
    this.kind = kind
  }
}

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?(?![-+.\deE])/y
// Python writes NaN and Infinity into JSON unless told not to.
const WORDS: readonly (readonly [string, Json])[] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ...['NaN', 'Infinity', '-Infinity'].map((word) => [word, new JsonNumber(word)] as const),
]
const [QUOTE, COMMA, COLON, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, NINE] = Array.from(
  '",:\\[]{}9',
  (char) => char.charCodeAt(0),
)

/** `JSON.parse` would round numbers and keep only the last of two equal keys. */
export class JsonParser {
  readonly text: string
  at = 0
  /** The keys last seen at each depth. Records repeat them, and the same string is quicker to compare. */
  readonly #usualKeys: string[][] = []

  constructor(text: string) {
    this.text = text
  }

  /** Skips white space, and gives the code of the next character; -1 at the end. */
  peek(): number {
    const { text } = this
    for (let at = this.at; at < text.length; at++) {
      const code = text.charCodeAt(at)
      if (code > 32 || (code !== 32 && code !== 10 && code !== 13 && code !== 9)) {
        this.at = at
        return code
      }
    }
    this.at = text.length
    return -1
  }

  value(depth = 0): Json {
    const code = this.peek()
    if (code === QUOTE) return this.#string()
    if (code !== OPEN_OBJECT && code !== OPEN_ARRAY) return this.#numberOrWord(code)
    if (depth >= MAX_TYPE_DEPTH) throw new JsonFault(`values nest over ${MAX_TYPE_DEPTH} deep`, this.at, 'too deep')
    this.at++
    return code === OPEN_OBJECT ? this.#object(depth) : this.#array(depth)
  }

  unexpected(expected: string): JsonFault {
    const found = this.text.slice(this.at, this.at + 30)
    const unfinished = this.at + found.length === this.text.length && /^[-+.\w]*$/.test(found)
    if (unfinished || /^[-+.\deE]+$/.test(this.text.slice(this.at))) return this.#unfinished()
    return new JsonFault(`expected ${expected}, not ${quote(found.split(/[\r\n]/)[0])}`, this.at)
  }

  #unfinished(): JsonFault {
    return new JsonFault('the text ends inside a record; the file may be cut off', this.at, 'unfinished')
  }

  #eat(code: number): boolean {
    if (this.peek() !== code) return false
    this.at++
    return true
  }

  #array(depth: number): Json[] {
    const items: Json[] = []
    if (this.#eat(CLOSE_ARRAY)) return items
    do items.push(this.value(depth + 1))
    while (this.#eat(COMMA))
    if (!this.#eat(CLOSE_ARRAY)) throw this.unexpected("',' or ']'")
    return items
  }

  #object(depth: number): Members {
    const members = new Members()
    if (this.#eat(CLOSE_OBJECT)) return members
    const { keys, values } = members
    const usual = this.#usualKeys[depth] ?? []
    // Keys that follow those of an earlier object are known to be unique.
    let seen: Set<string> | undefined
    do {
      if (this.peek() !== QUOTE) throw this.unexpected('a key in double quotes')
      let key = this.#string()
      if (!seen && key === usual[keys.length]) key = usual[keys.length]
      else if ((seen ??= new Set(keys)).has(key))
        throw new JsonFault(`an object has the key ${quote(key)} twice`, this.at)
      else seen.add(key)
      if (!this.#eat(COLON)) throw this.unexpected("':'")
      keys.push(key)
      values.push(this.value(depth + 1))
    } while (this.#eat(COMMA))
    if (!this.#eat(CLOSE_OBJECT)) throw this.unexpected("',' or '}'")
    if (seen) this.#usualKeys[depth] = keys
    return members
  }

  #string(): string {
    const { text, at: start } = this
    let escaped = false
    for (let at = start + 1; at < text.length; at++) {
      const code = text.charCodeAt(at)
      if (code === QUOTE) {
        this.at = at + 1
        return escaped ? unescape(text.slice(start, at + 1), start) : text.slice(start + 1, at)
      }
      if (code < 32) throw new JsonFault('a string is not closed, or holds a line end or other control character', at)
      if (code === BACKSLASH) {
        escaped = true
        at++
      }
    }
    throw this.#unfinished()
  }

  #numberOrWord(code: number): Json {
    const { text, at } = this
    NUMBER.lastIndex = at
    if (code <= NINE && NUMBER.test(text)) return new JsonNumber(text.slice(at, (this.at = NUMBER.lastIndex)))
    for (const [word, value] of WORDS) {
      if (!text.startsWith(word, at)) continue
      this.at += word.length
      return value
    }
    throw this.unexpected('a value')
  }
}

function unescape(quoted: string, at: number): string {
  let text: string
  try {
    text = JSON.parse(quoted) as string
  } catch {
    throw new JsonFault(`the string ${quote(quoted)} has an invalid escape`, at)
  }
  if (!text.isWellFormed()) throw new JsonFault(`the string ${quote(text)} has half of a surrogate pair`, at)
  return text
}

/** Parses text that is one JSON value. */
export function parseWhole(text: string): Json {
  const parser = new JsonParser(text)
  const value = parser.value()
  if (parser.peek() >= 0) throw parser.unexpected('the end')
  return value
}

/** A value as JSON again, with every digit. */
export function jsonText(value: Json): string {
  if (value instanceof Members)
    return `{${value.keys.map((key, at) => `${JSON.stringify(key)}:${jsonText(value.values[at])}`).join(',')}}`
  if (Array.isArray(value)) return `[${value.map(jsonText).join(',')}]`
  if (!(value instanceof JsonNumber)) return JSON.stringify(value)
  return /\d/.test(value.text) ? value.text : `"${value.text}"`
}

/** A value for a message. */
export function showJson(value: Json): string {
  if (value instanceof Members)
    return `{${value.keys
      .map((key) => `"${key}":…`)
      .slice(0, 5)
      .join(',')}}`
  return Array.isArray(value) ? `[${value.length > 0 ? '…' : ''}]` : String(value)
}
