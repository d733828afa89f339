import { quote } from '@siltlake/core/internal'
import { fileError, type InputFile, MAX_RECORD_LENGTH } from '../input.ts'
import { countLines } from '../text/decode.ts'
import { JsonFault, JsonParser, Members, showJson } from './parser.ts'

export interface Records {
  readonly records: readonly Members[]
  /** The line on which each starts. */
  readonly lines: readonly number[]
  /** Each as it was written. */
  readonly texts: readonly string[]
}

/** Where the reader is: between top-level values, or in an array at its start, after a record or after a comma. */
type Place = 'top' | 'start' | 'record' | 'comma'

/** The objects of a file that is a series of objects, or of arrays of objects, laid out in any way. */
export async function* readRecords(file: InputFile, pieces: AsyncIterable<string>): AsyncGenerator<Records> {
  let pending = ''
  let line = 1
  let place = 'top' as Place
  let retryAt = 0

  function take(last: boolean): Records {
    const text = pending
    const parser = new JsonParser(text)
    const records: Members[] = []
    const lines: number[] = []
    const texts: string[] = []
    let start = 0
    let newline = text.indexOf('\n')
    try {
      for (;;) {
        parser.peek()
        start = parser.at
        for (; newline >= 0 && newline < start; newline = text.indexOf('\n', newline + 1)) line++
        if (start === text.length) break
        const after = afterMark(place, text[start])
        if (after) {
          place = after
          parser.at++
          continue
        }
        if (place === 'record') throw parser.unexpected("',' or ']'")
        const record = parser.value()
        if (!(record instanceof Members))
          throw new JsonFault(`a record must be an object, not ${quote(showJson(record))}`, start)
        records.push(record)
        lines.push(line)
        texts.push(text.slice(start, parser.at))
        if (place !== 'top') place = 'record'
      }
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error
      if (last || error.kind !== 'unfinished') {
        const facts = { line: line + (error.kind === 'unfinished' ? 0 : countLines(text.slice(start, error.at))) }
        throw fileError(file, error.message, facts, error.kind === 'too deep' ? 'LIMIT_EXCEEDED' : 'INVALID_INPUT')
      }
    }
    pending = text.slice(start)
    if (pending.length > MAX_RECORD_LENGTH)
      throw fileError(file, `a record is over ${MAX_RECORD_LENGTH} characters long`, { line }, 'LIMIT_EXCEEDED')
    // Waiting for twice as much keeps the time for a very long record linear.
    retryAt = Math.min(pending.length * 2, MAX_RECORD_LENGTH)
    return { records, lines, texts }
  }

  for await (const piece of pieces) {
    // Joining gives one flat string, which is faster to index than what + gives.
    pending = pending.length < piece.length ? [pending, piece].join('') : pending + piece
    if (pending.length > retryAt) yield take(false)
  }
  const rest = take(true)
  if (place !== 'top') throw fileError(file, 'the array of records is never closed; the file may be cut off', { line })
  yield rest
}

function afterMark(place: Place, mark: string): Place | undefined {
  if (mark === '[') return place === 'top' ? 'start' : undefined
  if (mark === ',') return place === 'record' ? 'comma' : undefined
  return mark === ']' && (place === 'start' || place === 'record') ? 'top' : undefined
}
