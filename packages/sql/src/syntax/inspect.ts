// DESCRIBE and SHOW.
import { acceptBeforeName, readCount, readKey, readName, readNameOrPath, readPartition } from './clauses.ts'
import { readQueryText } from './fragment.ts'
import type { Parser } from './parser.ts'
import type { Name, Statement } from './statements.ts'

export function readDescribe(parser: Parser): Statement {
  const isQuery = parser.sees('QUERY') && parser.seesQuery(1) ? parser.accept('QUERY') : false
  if (isQuery || (parser.seesQuery() && !parser.sees('TABLE')))
    return { kind: 'DESCRIBE QUERY', query: readQueryText(parser) }
  const what = acceptBeforeName(parser, 'HISTORY', 'DETAIL', 'TABLE', 'VIEW', 'SCHEMA', 'DATABASE', 'NAMESPACE')
  if (what === 'DETAIL') return { kind: 'DESCRIBE DETAIL', name: readNameOrPath(parser) }
  if (what === 'HISTORY') {
    const name = readNameOrPath(parser)
    return { kind: 'DESCRIBE HISTORY', name, limit: parser.accept('LIMIT') ? readCount(parser) : undefined }
  }
  const extended = acceptBeforeName(parser, 'EXTENDED', 'FORMATTED') !== undefined
  const name = readName(parser)
  if (what && what !== 'TABLE' && what !== 'VIEW') return { kind: 'DESCRIBE SCHEMA', name, extended }
  return { kind: 'DESCRIBE', name, extended, column: parser.seesName() ? parser.path() : undefined }
}

export function readShow(parser: Parser): Statement {
  if (parser.accept('TABLES')) return { kind: 'SHOW TABLES', ...readListing(parser) }
  if (parser.accept('VIEWS')) return { kind: 'SHOW VIEWS', ...readListing(parser) }
  if (parser.acceptOneOf('SCHEMAS', 'DATABASES', 'NAMESPACES')) return { kind: 'SHOW SCHEMAS', ...readListing(parser) }
  if (parser.accept('CATALOGS')) return { kind: 'SHOW CATALOGS', ...readListing(parser) }
  if (parser.accept('FUNCTIONS')) return { kind: 'SHOW FUNCTIONS', ...readListing(parser) }
  if (parser.accept('CREATE', 'TABLE')) return { kind: 'SHOW CREATE TABLE', name: readName(parser) }
  if (parser.accept('COLUMNS')) return readShowColumns(parser)
  if (parser.accept('PARTITIONS'))
    return { kind: 'SHOW PARTITIONS', name: readName(parser), partition: readPartition(parser) }
  if (parser.accept('CURRENT')) {
    if (!parser.acceptOneOf('SCHEMA', 'DATABASE', 'NAMESPACE')) throw parser.unexpected('SCHEMA')
    return { kind: 'SHOW CURRENT SCHEMA' }
  }
  if (!parser.accept('TBLPROPERTIES'))
    throw parser.unexpected('TABLES, VIEWS, SCHEMAS, COLUMNS, PARTITIONS, TBLPROPERTIES or CREATE TABLE')
  const name = readName(parser)
  if (!parser.accept('(')) return { kind: 'SHOW TBLPROPERTIES', name }
  const key = readKey(parser)
  parser.expect(')')
  return { kind: 'SHOW TBLPROPERTIES', name, key }
}

function readContainer(parser: Parser): Name | undefined {
  return parser.acceptOneOf('IN', 'FROM') ? readName(parser) : undefined
}

function readListing(parser: Parser): { schema?: Name; pattern?: string } {
  const schema = readContainer(parser)
  return { schema, pattern: parser.accept('LIKE') || parser.seesString ? parser.string() : undefined }
}

function readShowColumns(parser: Parser): Statement {
  const name = readContainer(parser)
  if (!name) throw parser.unexpected('IN or FROM')
  const schema = readContainer(parser)
  return { kind: 'SHOW COLUMNS', name: schema ? [...schema, ...name.slice(-1)] : name }
}
