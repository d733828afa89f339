import {
  DeltaError,
  describeValue,
  findField,
  formatPath,
  getOwn,
  inferType,
  isRecord,
  memberNames,
  type Row,
  setOwn,
  someType,
  type StructType,
  type Warning,
} from '@siltlake/core/internal'
import type { Chunk } from '@siltlake/write/internal'

/**
 * Database drivers give json and jsonb parsed, and a string column holds them as text again. If the table `addsColumns`,
 * so does a new column whose documents fit no one type.
 */
export async function* withJsonAsText(
  chunks: AsyncIterable<Chunk>,
  schema: StructType,
  addsColumns: boolean,
  warnings: Warning[],
): AsyncGenerator<Chunk> {
  // The first chunk in which a column has a document, or a boolean, settles this.
  const holdsText = new Map<string, boolean>()

  function decide(name: string, rows: readonly Row[]): boolean {
    const field = findField(schema, name)
    if (field || !addsColumns) return field?.type.kind === 'string'
    if (fitsOneType(rows.map((row) => getOwn(row, name)))) return false
    const message = `The values of ${formatPath([name])} fit no one type, so the column holds them as JSON text`
    warnings.push({ code: 'STORED_AS_JSON', message })
    return true
  }

  function convert(given: readonly unknown[]): readonly unknown[] {
    const rows = given.filter(isRecord)
    for (const row of rows) {
      for (const name of Object.keys(row)) {
        const mayBeJson = isDocument(row[name]) || typeof row[name] === 'boolean'
        if (mayBeJson && !holdsText.has(name)) holdsText.set(name, decide(name, rows))
      }
    }
    const names = [...holdsText.keys()].filter((name) => holdsText.get(name))
    return names.length === 0 ? given : given.map((row) => (isRecord(row) ? withText(row, names, schema) : row))
  }

  for await (const chunk of chunks) yield 'rows' in chunk ? { rows: convert(chunk.rows) } : chunk
}

/** A string is taken to be the text already. */
function withText(row: Row, names: readonly string[], schema: StructType): Row {
  let copy: Record<string, unknown> | undefined
  for (const name of names) {
    const value = getOwn(row, name)
    if (isDocument(value) || typeof value === 'boolean' || Number.isFinite(value))
      setOwn((copy ??= plainCopy(row, schema)), name, jsonText(name, value))
  }
  return copy ?? row
}

/** Spreading would lose the columns that a class gives by getters. */
function plainCopy(row: Row, schema: StructType): Record<string, unknown> {
  return Object.fromEntries(memberNames(row, schema).map((name) => [name, row[name]]))
}

function isDocument(value: unknown): boolean {
  return typeof value === 'object' && (Array.isArray(value) || isRecord(value))
}

/** Also true of values with no document among them, whose faults are left for the usual error. */
function fitsOneType(values: readonly unknown[]): boolean {
  if (!values.some(isDocument)) return true
  try {
    const type = inferType(values, undefined, [])
    return !someType(type, (part) => part.kind === 'void' || (part.kind === 'struct' && part.fields.length === 0))
  } catch (error) {
    if (error instanceof DeltaError) return false
    throw error
  }
}

/** Refuses what `JSON.stringify` would drop or change. */
function jsonText(name: string, document: unknown): string {
  const refuse = (what: string): never => {
    const column = formatPath([name])
    throw new DeltaError('INVALID_VALUE', `The column ${column} takes JSON text, which cannot hold ${what}`, { column })
  }
  const isJson = (value: unknown): boolean =>
    typeof value === 'number'
      ? Number.isFinite(value)
      : value === null || ['string', 'boolean', 'undefined'].includes(typeof value) || isDocument(value)
  try {
    return JSON.stringify(document, (_, value: unknown) => (isJson(value) ? value : refuse(describeValue(value))))
  } catch (error) {
    if (error instanceof DeltaError) throw error
    return refuse('a value that contains itself or is nested so deeply')
  }
}
