// ALTER, COMMENT ON and DROP.
import type { ColumnChange, ColumnPosition } from '@siltlake/alter'
import { readColumnDefinition, readDataType, readExpression } from '@siltlake/expr/internal'
import { acceptOwner } from '../access/syntax/grants.ts'
import {
  acceptKey,
  readCheck,
  readClustering,
  readColumns,
  readComment,
  readIfExists,
  readKey,
  readList,
  readName,
  readProperties,
} from './clauses.ts'
import { readQueryText } from './fragment.ts'
import type { Parser } from './parser.ts'
import type { Alteration, ChangedColumn, NewColumn, Statement } from './statements.ts'

const SCHEMA_WORDS = ['SCHEMA', 'DATABASE', 'NAMESPACE']

export function readAlter(parser: Parser): Statement {
  const what = parser.acceptOneOf('TABLE', 'VIEW', ...SCHEMA_WORDS)
  if (!what) throw parser.unexpected('TABLE, VIEW or SCHEMA')
  const name = readName(parser)
  const owner = acceptOwner(parser, what, name)
  if (owner) return owner
  if (SCHEMA_WORDS.includes(what)) {
    parser.expect('SET')
    if (!parser.accept('PROPERTIES')) parser.expect('DBPROPERTIES')
    return { kind: 'ALTER SCHEMA', name, properties: readProperties(parser) }
  }
  if (parser.accept('RENAME', 'TO'))
    return { kind: 'RENAME', what: what === 'VIEW' ? 'view' : 'table', name, to: readName(parser) }
  if (what === 'VIEW') {
    parser.expect('AS')
    return { kind: 'ALTER VIEW', name, query: readQueryText(parser) }
  }
  if (parser.accept('SET', 'LOCATION')) return { kind: 'SET LOCATION', name, location: parser.string() }
  return { kind: 'ALTER TABLE', name, alteration: readAlteration(parser) }
}

function readAlteration(parser: Parser): Alteration {
  if (parser.accept('SET')) {
    parser.expect('TBLPROPERTIES')
    return { kind: 'set properties', properties: readProperties(parser) }
  }
  if (parser.accept('UNSET')) {
    parser.expect('TBLPROPERTIES')
    return { kind: 'unset properties', ifExists: readIfExists(parser), keys: parser.group(() => readKey(parser)) }
  }
  if (parser.accept('ADD')) return readAddition(parser)
  if (parser.accept('DROP')) return readRemoval(parser)
  if (parser.acceptOneOf('ALTER', 'CHANGE')) return readColumnChanges(parser)
  if (parser.accept('REPLACE', 'COLUMNS')) return { kind: 'replace columns', columns: readColumns(parser) }
  if (parser.accept('CLUSTER', 'BY')) return { kind: 'cluster by', columns: readClustering(parser) }
  if (!parser.accept('RENAME')) throw parser.unexpected('SET, UNSET, ADD, DROP, ALTER, RENAME, REPLACE or CLUSTER BY')
  parser.expect('COLUMN')
  const column = parser.path()
  parser.expect('TO')
  return { kind: 'rename column', column, to: parser.name() }
}

function readAddition(parser: Parser): Alteration {
  if (parser.accept('CONSTRAINT')) {
    const name = parser.name()
    return acceptKey(parser) ? { kind: 'add key' } : { kind: 'add constraint', name, sql: readCheck(parser) }
  }
  if (acceptKey(parser)) return { kind: 'add key' }
  refusePartitions(parser)
  parser.acceptOneOf('COLUMN', 'COLUMNS')
  return { kind: 'add columns', columns: readList(parser, () => readNewColumn(parser)) }
}

function readNewColumn(parser: Parser): NewColumn {
  const path = parser.path()
  const field = readColumnDefinition(parser, path.pop() as string)
  return { field, parent: path.length > 0 ? path : undefined, position: readPosition(parser) }
}

function readPosition(parser: Parser): ColumnPosition | undefined {
  if (parser.accept('FIRST')) return 'first'
  return parser.accept('AFTER') ? { after: parser.name() } : undefined
}

function readRemoval(parser: Parser): Alteration {
  if (parser.accept('CONSTRAINT')) {
    const removal = { kind: 'drop constraint', ifExists: readIfExists(parser), name: parser.name() } as const
    parser.acceptOneOf('RESTRICT', 'CASCADE')
    return removal
  }
  if (parser.accept('FEATURE'))
    return { kind: 'drop feature', name: readFeature(parser), truncateHistory: parser.accept('TRUNCATE', 'HISTORY') }
  refusePartitions(parser)
  parser.acceptOneOf('COLUMN', 'COLUMNS')
  return { kind: 'drop columns', ifExists: readIfExists(parser), columns: readList(parser, () => parser.path()) }
}

function refusePartitions(parser: Parser): void {
  if (parser.sees('PARTITION', '(') || parser.sees('IF', 'EXISTS', 'PARTITION') || parser.sees('IF', 'NOT', 'EXISTS'))
    throw parser.unsupported("A Delta table's partitions come and go with their rows; use INSERT or DELETE")
}

function readFeature(parser: Parser): string {
  if (parser.seesString) return parser.string()
  let name = parser.name()
  while (parser.accept('-')) name += `-${parser.name()}`
  return name
}

function readColumnChanges(parser: Parser): Alteration {
  parser.accept('COLUMN')
  if (parser.peek(1).key === 'SYNC') {
    const column = parser.name()
    parser.expect('SYNC', 'IDENTITY')
    return { kind: 'sync identity', column }
  }
  return { kind: 'alter columns', columns: parser.list(() => readChangedColumn(parser)) }
}

function readChangedColumn(parser: Parser): ChangedColumn {
  const column = parser.path()
  let change = readChange(parser)
  // Hive's form says the name again, then the type.
  if (!change && parser.seesName() && parser.peek().text.toLowerCase() === column.at(-1)?.toLowerCase()) {
    parser.next()
    change = { type: parser.source(readDataType) }
  }
  if (!change) throw parser.unexpected('TYPE, COMMENT, FIRST, AFTER, SET or DROP')
  for (let more; (more = readChange(parser));) change = { ...change, ...more }
  return { column, change }
}

function readChange(parser: Parser): ColumnChange | undefined {
  if (parser.accept('TYPE') || parser.accept('SET', 'DATA', 'TYPE')) return { type: parser.source(readDataType) }
  if (parser.accept('COMMENT')) return { comment: parser.string() }
  if (parser.accept('SET', 'NOT', 'NULL')) return { nullable: false }
  if (parser.accept('DROP', 'NOT', 'NULL')) return { nullable: true }
  if (parser.accept('SET', 'DEFAULT')) return { default: parser.source(readExpression) }
  if (parser.accept('DROP', 'DEFAULT')) return { default: null }
  const position = readPosition(parser)
  return position && { position }
}

export function readCommentOn(parser: Parser): Statement {
  const what = parser.acceptOneOf('TABLE', 'COLUMN', ...SCHEMA_WORDS)
  if (!what) throw parser.unexpected('TABLE, COLUMN or SCHEMA')
  const name = readName(parser)
  if (what === 'COLUMN' && name.length < 2) throw parser.unexpected("a table's name, a dot and a column's")
  parser.expect('IS')
  const comment = readComment(parser)
  if (what === 'TABLE') return { kind: 'ALTER TABLE', name, alteration: { kind: 'comment', comment } }
  if (what !== 'COLUMN') return { kind: 'ALTER SCHEMA', name, comment }
  const columns = [{ column: name.slice(-1), change: { comment } }]
  return { kind: 'ALTER TABLE', name: name.slice(0, -1), alteration: { kind: 'alter columns', columns } }
}

export function readDrop(parser: Parser): Statement {
  const what = parser.acceptOneOf('TABLE', 'VIEW', ...SCHEMA_WORDS)
  if (!what) throw parser.unexpected('TABLE, VIEW or SCHEMA')
  const target = { ifExists: readIfExists(parser), name: readName(parser) }
  if (what === 'VIEW') return { kind: 'DROP VIEW', ...target }
  if (what !== 'TABLE')
    return { kind: 'DROP SCHEMA', ...target, cascade: parser.acceptOneOf('CASCADE', 'RESTRICT') === 'CASCADE' }
  parser.accept('PURGE')
  return { kind: 'DROP TABLE', ...target }
}
