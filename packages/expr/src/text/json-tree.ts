import { JsonNumber, MAX_JSON_DEPTH } from '@siltlake/core/internal'
import { floatingText } from '../cast/to-text.ts'

/** JSON with its keys in their order and its numbers as written, both of which Spark's functions show. */
export type JsonTree = null | boolean | string | JsonNumber | JsonTree[] | Map<string, JsonTree>

const TOKEN = /[ \t\r\n]*([[\]{},:"']|true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?(?![\w.]))/y

/** Reads the first value of a text, allowing single quotes as Spark does. Undefined when it is malformed. */
export function parseJsonTree(text: string): JsonTree | undefined {
  let at = 0
  const malformed = (): never => {
    throw new SyntaxError()
  }
  const next = (): string => {
    TOKEN.lastIndex = at
    const token = TOKEN.exec(text)?.[1] ?? malformed()
    at = TOKEN.lastIndex
    return token
  }
  const readString = (mark: string): string => {
    if (mark !== '"' && mark !== "'") malformed()
    const start = at
    for (; text[at] !== mark; at += text[at] === '\\' ? 2 : 1) if (at >= text.length) malformed()
    const raw = text.slice(start, at++)
    const standard = (part: string): string =>
      part === "\\'" ? "'" : part.length === 1 ? JSON.stringify(part).slice(1, -1) : part
    return raw.includes('\\') ? (JSON.parse(`"${raw.replace(/\\[^]|[^ !#-\uffff]/g, standard)}"`) as string) : raw
  }
  const readMembers = (close: string, read: (token: string) => unknown): void => {
    let token = next()
    if (token === close) return
    for (; ; token = next()) {
      read(token)
      token = next()
      if (token === close) return
      if (token !== ',') malformed()
    }
  }
  const readValue = (token: string, depth: number): JsonTree => {
    if (depth > MAX_JSON_DEPTH) malformed()
    if (token === '[') {
      const items: JsonTree[] = []
      readMembers(']', (first) => items.push(readValue(first, depth + 1)))
      return items
    }
    if (token === '{') {
      const members = new Map<string, JsonTree>()
      readMembers('}', (mark) =>
        members.set(readString(mark), next() === ':' ? readValue(next(), depth + 1) : malformed()),
      )
      return members
    }
    if (/^[-\d]/.test(token)) return new JsonNumber(token)
    return token === 'null' ? null : token === 'true' || token === 'false' ? token === 'true' : readString(token)
  }
  try {
    return readValue(next(), 0)
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** Compact text, in which a number with a point or an exponent is a double as Java prints it. */
export function formatJsonTree(tree: JsonTree): string {
  if (tree instanceof JsonNumber) return /[.eE]/.test(tree.text) ? floatingText(Number(tree.text)) : tree.text
  if (Array.isArray(tree)) return `[${tree.map(formatJsonTree).join(',')}]`
  if (!(tree instanceof Map)) return JSON.stringify(tree)
  return `{${Array.from(tree, ([key, value]) => `${JSON.stringify(key)}:${formatJsonTree(value)}`).join(',')}}`
}
