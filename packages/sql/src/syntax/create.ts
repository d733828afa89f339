import type { Field } from '@siltlake/core'
import { readColumnDefinition } from '@siltlake/expr/internal'
import { acceptKey, readCheck, readClustering, readName, readProperties, readTimeTravel } from './clauses.ts'
import { readQuery, readQueryText } from './fragment.ts'
import type { Parser } from './parser.ts'
import type { CreateMode, CreateTable, Name, Statement, TableClauses } from './statements.ts'

type Draft = { -readonly [Key in keyof CreateTable]: CreateTable[Key] }

const ICEBERG = { 'delta.universalFormat.enabledFormats': 'iceberg' }

export function readCreate(parser: Parser): Statement {
  const mode = parser.accept('OR', 'REPLACE') || parser.accept('AND', 'REPLACE') ? 'create or replace' : 'create'
  if (parser.sees('GLOBAL')) throw parser.unsupported('Global temporary views are not supported; create a view')
  if (parser.acceptOneOf('TEMP', 'TEMPORARY')) {
    if (parser.sees('TABLE')) throw parser.unsupported('Temporary tables are not supported; create a temporary view')
    parser.expect('VIEW')
    return readView(parser, mode, true)
  }
  if (parser.accept('VIEW')) return readView(parser, mode, false)
  if (mode === 'create' && parser.acceptOneOf('SCHEMA', 'DATABASE', 'NAMESPACE')) return readSchema(parser)
  const isExternal = parser.accept('EXTERNAL')
  if (!parser.accept('TABLE')) throw parser.unexpected('TABLE, VIEW or SCHEMA')
  const statement = readTable(parser, mode)
  if (isExternal && statement.location === undefined) throw parser.unexpected('the LOCATION of the external table')
  return statement
}

export function readTable(parser: Parser, given: CreateMode): Statement & Pick<TableClauses, 'location'> {
  const mode = readMode(parser, given)
  const name = readName(parser)
  const depth = parser.acceptOneOf('SHALLOW', 'DEEP')
  if (depth || parser.sees('CLONE')) return readClone(parser, name, mode, depth === 'SHALLOW')
  const table: Draft = { kind: 'CREATE TABLE', name, mode, properties: {} }
  if (parser.accept('LIKE')) table.like = readName(parser)
  else if (parser.sees('(') && !parser.seesQuery()) readElements(parser, table)
  readClauses(parser, () => readTableClause(parser, table))
  const token = parser.peek()
  if (parser.accept('AS') || parser.seesQuery()) table.query = readQuery(parser)
  if (table.query && (table.columns || table.like))
    throw parser.error('a table takes its columns from a list or from a query, not both', token)
  return table
}

function readMode(parser: Parser, mode: CreateMode): CreateMode {
  if (!parser.sees('IF', 'NOT')) return mode
  if (mode !== 'create') throw parser.error('IF NOT EXISTS cannot go with REPLACE')
  parser.expect('IF', 'NOT', 'EXISTS')
  return 'ignore'
}

function readElements(parser: Parser, table: Draft): void {
  const columns: Field[] = []
  parser.group(() => {
    const isNamed = parser.sees('CONSTRAINT') && ['CHECK', 'PRIMARY', 'FOREIGN', 'UNIQUE'].includes(parser.peek(2).key)
    if (isNamed) readConstraint(parser, table)
    else if (acceptKey(parser)) table.hasKeys = true
    else columns.push(readColumn(parser, table))
  })
  table.columns = columns
}

function readColumn(parser: Parser, table: Draft): Field {
  const column = readColumnDefinition(parser, parser.name())
  if (parser.sees('CONSTRAINT') && parser.peek(2).key === 'CHECK') readConstraint(parser, table)
  if (!['CONSTRAINT', 'PRIMARY', 'FOREIGN', 'REFERENCES', 'UNIQUE'].includes(parser.peek().key)) return column
  table.hasKeys = true
  const rest = parser.skip(',')
  const option = rest.find(({ key }) => ['DEFAULT', 'GENERATED', 'COMMENT', 'CHECK'].includes(key))
  if (option) throw parser.error(`${option.key} must come before the key`, option)
  const isRequired = rest.some(({ key }, at) => key === 'PRIMARY' || (key === 'NULL' && rest[at - 1]?.key === 'NOT'))
  return isRequired ? { ...column, nullable: false } : column
}

function readConstraint(parser: Parser, table: Draft): void {
  parser.expect('CONSTRAINT')
  const token = parser.peek()
  const key = `delta.constraints.${parser.name().toLowerCase()}`
  if (Object.hasOwn(table.properties, key)) throw parser.error('another constraint has this name', token)
  if (acceptKey(parser)) table.hasKeys = true
  else table.properties = { ...table.properties, [key]: readCheck(parser) }
}

/** Clauses in any order, each at most once. `read` says whether it found one. */
function readClauses(parser: Parser, read: () => boolean): void {
  const seen = new Set<string>()
  for (let token = parser.peek(); read(); token = parser.peek()) {
    if (seen.has(token.key)) throw parser.error(`${token.key} is given twice`, token)
    seen.add(token.key)
  }
}

function readTableClause(parser: Parser, table: Draft): boolean {
  if (parser.accept('USING')) readFormat(parser, table)
  else if (parser.accept('PARTITIONED', 'BY')) table.partitionBy = parser.group(() => readPartitioning(parser, table))
  else if (parser.accept('CLUSTER', 'BY')) table.clusterBy = readClustering(parser)
  else if (parser.accept('COMMENT')) table.comment = parser.string()
  else if (parser.accept('OPTIONS')) {
    const { path = table.location, ...properties } = readProperties(parser)
    Object.assign(table, { location: path, properties: { ...table.properties, ...properties } })
  } else if (parser.sees('CLUSTERED', 'BY')) throw parser.unsupported('Delta tables have no buckets; use CLUSTER BY')
  else return readPlacement(parser, table)
  return true
}

function readPlacement(parser: Parser, table: Pick<Draft, 'location' | 'properties'>): boolean {
  if (parser.accept('LOCATION')) table.location = parser.string()
  else if (parser.accept('TBLPROPERTIES')) table.properties = { ...table.properties, ...readProperties(parser) }
  else return false
  return true
}

function readFormat(parser: Parser, table: Draft): void {
  const format = parser.name().toUpperCase()
  if (format === 'ICEBERG') table.properties = { ...table.properties, ...ICEBERG }
  else if (format !== 'DELTA') throw parser.unsupported(`Tables are USING DELTA or USING ICEBERG, not ${format}`)
}

/** A column of the table, or a new one with its type. */
function readPartitioning(parser: Parser, table: Draft): string {
  const name = parser.name()
  if (parser.sees('('))
    throw parser.unsupported(`Delta partitions by columns, not by ${name}(...); use a generated column`)
  if (parser.seesName()) table.columns = [...(table.columns ?? []), readColumnDefinition(parser, name)]
  return name
}

function readClone(parser: Parser, name: Name, mode: CreateMode, shallow: boolean): Statement & { kind: 'CLONE' } {
  parser.expect('CLONE')
  const source = readName(parser)
  const travel = readTimeTravel(parser)
  const placement = { properties: {} }
  readClauses(parser, () => readPlacement(parser, placement))
  return { kind: 'CLONE', name, mode, source, shallow, ...travel, ...placement }
}

function readView(parser: Parser, given: CreateMode, temporary: boolean): Statement {
  const mode = readMode(parser, given)
  const name = readName(parser)
  const readViewColumn = (): string => {
    const column = parser.name()
    if (parser.accept('COMMENT')) parser.string()
    return column
  }
  const columns = parser.sees('(') ? parser.group(readViewColumn) : undefined
  const notes = readNotes(parser, () => parser.accept('TBLPROPERTIES'))
  parser.expect('AS')
  return { kind: 'CREATE VIEW', name, mode, temporary, columns, ...notes, query: readQueryText(parser) }
}

function readSchema(parser: Parser): Statement {
  const ifNotExists = parser.accept('IF', 'NOT', 'EXISTS')
  const name = readName(parser)
  const notes = readNotes(parser, () => parser.accept('WITH', 'DBPROPERTIES') || parser.accept('WITH', 'PROPERTIES'))
  if (parser.sees('LOCATION') || parser.sees('MANAGED'))
    throw parser.unsupported('A schema has no LOCATION: managed tables lie in the workspace. Give a table a LOCATION')
  return { kind: 'CREATE SCHEMA', name, ifNotExists, ...notes }
}

function readNotes(parser: Parser, acceptProperties: () => boolean): Pick<TableClauses, 'comment' | 'properties'> {
  const notes: Pick<Draft, 'comment' | 'properties'> = { properties: {} }
  readClauses(parser, () => {
    if (parser.accept('COMMENT')) notes.comment = parser.string()
    else if (acceptProperties()) notes.properties = readProperties(parser)
    else return false
    return true
  })
  return notes
}
