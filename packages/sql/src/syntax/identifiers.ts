// `IDENTIFIER('a.b')` and `IDENTIFIER(:name)`, which make a name of a string.
import { DeltaError, getOwn, hasCode, isRecord, quote } from '@siltlake/core/internal'
import { parseWhole, type Token, tokenize } from '@siltlake/expr/internal'
import { quoteName } from './text.ts'

/** The script with each such clause as a name in backticks. One whose string is not known yet stays as it is. */
export function withIdentifiers(script: string, params: unknown): string {
  if (!/identifier/i.test(script)) return script
  const tokens = tokenize(script)
  const pieces: string[] = []
  let copied = 0
  for (const [at, { key, start }] of tokens.entries()) {
    const found = key === 'IDENTIFIER' && tokens[at + 1].key === '(' ? readText(tokens, at + 2, params) : undefined
    if (!found) continue
    const name = quoteName(...nameIn(found.text))
    // Blanks keep what follows at its line and position.
    const blanks = script.slice(start, found.end).replace(/[^\n]/g, ' ')
    const padding = blanks.includes('\n') ? blanks.slice(0, blanks.lastIndexOf('\n') + 1) : ' '
    const width = blanks.length - blanks.lastIndexOf('\n') - 1 - Number(padding === ' ')
    pieces.push(script.slice(copied, start), padding, name.padStart(width), script[found.end] === '`' ? ' ' : '')
    copied = found.end
  }
  return pieces.join('') + script.slice(copied)
}

/** Strings and named markers joined by `||`, up to a `)`. */
function readText(tokens: readonly Token[], from: number, params: unknown): { text: string; end: number } | undefined {
  let text = ''
  for (let at = from; ; at++) {
    const isMarker = tokens[at].key === ':' && isRecord(params)
    const value = isMarker ? getOwn(params, tokens[++at].text) : tokens[at].kind === 'string' && tokens[at].text
    if (typeof value !== 'string' || tokens[at].kind === 'end') return undefined
    text += value
    const { key, end } = tokens[++at]
    if (key !== '||') return key === ')' ? { text, end } : undefined
  }
}

function nameIn(text: string): string[] {
  try {
    return parseWhole(text, (cursor) => cursor.path())
  } catch (cause) {
    if (!hasCode(cause, 'SYNTAX_ERROR')) throw cause
    const message = `IDENTIFIER takes a name, and ${quote(text)} is none; put a part with odd characters in backticks`
    throw new DeltaError('INVALID_ARGUMENT', message, { cause })
  }
}
