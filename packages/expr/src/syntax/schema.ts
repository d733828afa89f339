import {
  checkNames,
  type DataType,
  hasCode,
  type Field,
  field,
  FIELD_KEYS,
  type JsonValue,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { fitsIntegral } from '../types/numeric.ts'
import { LONG } from '../types/sql-types.ts'
import { parseWhole, type TokenCursor } from './cursor.ts'
import { readDataType, readDeclaredType } from './data-type.ts'
import { readExpression } from './expression.ts'

type Metadata = Record<string, JsonValue>

export function parseDataType(sql: string): DataType {
  const type = parseWhole(sql, readDataType)
  checkNames(type)
  return type
}

/**
 * A schema from column definitions as `CREATE TABLE` takes them. Each is a name and a type, then any of `NOT NULL`,
 * `COMMENT 'text'`, `DEFAULT expression`, `GENERATED ALWAYS AS (expression)` and
 * `GENERATED ALWAYS | BY DEFAULT AS IDENTITY (START WITH n INCREMENT BY n)`.
 *
 * @example
 * parseSchema("id BIGINT NOT NULL, tags ARRAY<STRING>, price DECIMAL(10, 2) COMMENT 'in euros'")
 */
export function parseSchema(ddl: string): StructType {
  const schema = parseWhole(ddl, (cursor) =>
    cursor.sees('STRUCT', '<') ? (readDataType(cursor) as StructType) : structType(cursor.list(readColumn)),
  )
  checkNames(schema)
  return schema
}

function readColumn(cursor: TokenCursor): Field {
  const name = cursor.name()
  cursor.accept(':')
  return readColumnDefinition(cursor, name)
}

/** Reads the type and options that follow a column's name. */
export function readColumnDefinition(cursor: TokenCursor, name: string): Field {
  const { type, spelling, hasLength } = readDeclaredType(cursor)
  const metadata: Metadata = hasLength ? { [FIELD_KEYS.charType]: spelling } : {}
  const seen = new Set<string>()
  for (;;) {
    const token = cursor.peek()
    if (cursor.accept('COMMENT')) metadata[FIELD_KEYS.comment] = cursor.string()
    else if (cursor.accept('DEFAULT')) metadata[FIELD_KEYS.default] = cursor.source(readExpression)
    else if (cursor.accept('GENERATED')) Object.assign(metadata, readGenerated(cursor, type))
    else if (!cursor.accept('NOT', 'NULL')) return field(name, type, !seen.has('NOT'), metadata)
    if (seen.has(token.key)) throw cursor.error('this option is given twice', token)
    seen.add(token.key)
    if (seen.has('DEFAULT') && seen.has('GENERATED')) throw cursor.error('a generated column has no DEFAULT', token)
  }
}

function readGenerated(cursor: TokenCursor, type: DataType): Metadata {
  const byDefault = cursor.accept('BY', 'DEFAULT')
  if (!byDefault) cursor.expect('ALWAYS')
  cursor.expect('AS')
  if (!byDefault && cursor.accept('(')) {
    const expression = cursor.source(readExpression)
    cursor.expect(')')
    return { [FIELD_KEYS.generatedAs]: expression }
  }
  const token = cursor.peek()
  cursor.expect('IDENTITY')
  let [start, step] = [1n, 1n]
  if (cursor.accept('(')) {
    while (!cursor.accept(')')) {
      if (cursor.accept('START', 'WITH')) start = cursor.integer()
      else if (cursor.accept('INCREMENT', 'BY')) step = cursor.integer()
      else throw cursor.unexpected("START WITH, INCREMENT BY or ')'")
    }
  }
  if (type.kind !== 'long') throw cursor.error('an identity column must be a BIGINT', token)
  if (step === 0n || !fitsIntegral(start, LONG) || !fitsIntegral(step, LONG)) {
    throw cursor.error("an identity column's start and step must fit a BIGINT, and its step cannot be 0", token)
  }
  const json = (value: bigint): JsonValue => (Number.isSafeInteger(Number(value)) ? Number(value) : value)
  return {
    [FIELD_KEYS.identityStart]: json(start),
    [FIELD_KEYS.identityStep]: json(step),
    [FIELD_KEYS.identityAllowsInsert]: byDefault,
  }
}

/** A type, or a list of columns that stands for a struct. */
export function parseTypeOrSchema(ddl: string): DataType {
  try {
    return parseDataType(ddl)
  } catch (error) {
    if (hasCode(error, 'SYNTAX_ERROR')) return parseSchema(ddl)
    throw error
  }
}
