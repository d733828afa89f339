// Most large text files are written by programs: UTF-8, a row on each line, numbers and times in one spelling. These are
// parsed on workers, straight to column buffers. Nothing here reports a fault: any doubt hands the whole file to the
// general parsers, which alone define what a file means.
import { defineTask, Reservation } from '@siltlake/compute/internal'
import {
  castExactly,
  columnBytes,
  concatBytes,
  decodeUtf8,
  type Field,
  field,
  sameType,
  structType,
} from '@siltlake/core/internal'
import type { CsvFile } from '../csv/read.ts'
import { looksLikeTotal } from '../csv/row-kinds.ts'
import { isBlank, rowParser } from '../csv/rows.ts'
import { ALL_NULL, type Guess, numberGuess } from '../guess.ts'
import { fileError, type InputFile, type Source } from '../input.ts'
import type { OpenOptions } from '../options.ts'
import { NumberRange } from '../text/numbers.ts'
import { mapPieces } from './lines.ts'
import { type Parsed, run } from './parse-task.ts'
import { type FilePlan, type GeneralOpener, planFile } from './plan.ts'

const parseTask = defineTask(run, import.meta.url, './parse-task.js')

const TAIL_BYTES = 2 ** 12

export async function openPlain(
  file: InputFile,
  csv: CsvFile | undefined,
  options: OpenOptions,
  general: GeneralOpener,
): Promise<Source | undefined> {
  const plan = await planFile(file, csv, options, general)
  if (!plan) return undefined
  let tail: Uint8Array = new Uint8Array(0)
  const inputOf = (parts: readonly Uint8Array[]): Parameters<typeof run>[0] => {
    tail = concatBytes([tail, ...parts.map((part) => part.subarray(-TAIL_BYTES))]).slice(-TAIL_BYTES)
    return { plan: { columns: plan.columns, csv: plan.csv, points: plan.points }, parts }
  }
  const parse = (): AsyncGenerator<Parsed | undefined> =>
    mapPieces(file, plan.start, parseTask, inputOf, options.signal)
  const kept = new KeptPieces()
  const fields = await inspect(plan, parse(), kept)
  if (!fields || (csv && (await mayEndInTotal(csv, tail)))) return void kept.take()
  const positions = fields.flatMap((found, at) => (found ? [at] : []))

  return {
    schema: structType(fields.filter((found) => found !== undefined)),
    warnings: plan.sample.warnings,
    release: () => void kept.take(),
    async *batches(schema) {
      const pieces = kept.take()
      const types = positions.map((at) => plan.columns[at].type)
      if (!types.every((type, at) => type.kind === 'void' || sameType(type, schema.fields[at].type)))
        return yield* (await general(file)).batches(schema)
      for await (const piece of pieces ? drain(pieces) : parse()) {
        if (!piece) throw fileError(file, 'it changed while it was being read')
        const columns = positions.map((at, index) => castExactly(piece.columns[at], schema.fields[index].type))
        yield { schema, length: piece.length, columns }
      }
    },
  }
}

/** The field of each planned column that the file has. Undefined unless all of the file is plain. */
async function inspect(
  { columns, sample }: FilePlan,
  pieces: AsyncIterable<Parsed | undefined>,
  kept: KeptPieces,
): Promise<(Field | undefined)[] | undefined> {
  const ranges = columns.map(() => new NumberRange())
  const seen = columns.map((_, at) => at < sample.schema.fields.length)
  for await (const piece of pieces) {
    if (!piece) return undefined
    piece.ranges.forEach((range, at) => range && (ranges[at] = ranges[at].union(range as NumberRange)))
    piece.seen.forEach((found, at) => (seen[at] ||= found))
    kept.add(piece)
  }
  const guesses = columns.map(({ type, inferred }, at): Guess | undefined => {
    if (!inferred) return type
    if (type.kind !== 'long' && type.kind !== 'double') return type.kind === 'void' ? ALL_NULL : type
    const guess = numberGuess(ranges[at])
    return guess?.kind === type.kind ? guess : undefined
  })
  if (guesses.includes(undefined)) return undefined
  return columns.map(({ name }, at) => (seen[at] ? field(name, guesses[at] as Guess) : undefined))
}

async function mayEndInTotal(csv: CsvFile, tail: Uint8Array): Promise<boolean> {
  const text = decodeUtf8(tail)
  if (csv.options.headerLine !== undefined || !/total|totaal|sum|gesamt/i.test(text)) return false
  const { rows, fault } = (await rowParser(csv))(text.slice(text.indexOf('\n') + 1), true)
  const [above, last] = rows.filter((row) => !isBlank(row)).slice(-2)
  return fault !== undefined || !last || looksLikeTotal(last, above)
}

function* drain(pieces: Parsed[]): Generator<Parsed> {
  while (pieces.length > 0) yield pieces.shift() as Parsed
}

/** The rows of the first reading, which save the second while memory allows. */
class KeptPieces {
  readonly #memory = new Reservation()
  #pieces: Parsed[] | undefined = []

  add(piece: Parsed): void {
    const bytes = piece.columns.reduce((sum, column) => sum + columnBytes(column), 0)
    // Counted twice, as whoever takes the rows needs room for a copy.
    if (this.#pieces && this.#memory.tryGrow(bytes * 2)) this.#pieces.push(piece)
    else this.take()
  }

  take(): Parsed[] | undefined {
    const pieces = this.#pieces
    this.#pieces = undefined
    this.#memory.release()
    return pieces
  }
}
