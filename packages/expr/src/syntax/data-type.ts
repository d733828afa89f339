import {
  arrayType,
  checkDepth,
  type DataType,
  decimalType,
  didYouMean,
  type Field,
  field,
  FIELD_KEYS,
  formatPath,
  type JsonValue,
  mapType,
  quote,
  SIMPLE_KINDS,
  type SimpleKind,
  structType,
} from '@siltlake/core/internal'
import { unitIndex } from '../time/interval.ts'
import { intervalType, sqlTypeName, STRING } from '../types/sql-types.ts'
import type { TokenCursor } from './cursor.ts'

const KINDS = new Map<string, SimpleKind>([
  ...SIMPLE_KINDS.map((kind) => [kind.toUpperCase(), kind] as const),
  ['TINYINT', 'byte'],
  ['SMALLINT', 'short'],
  ['INT', 'integer'],
  ['BIGINT', 'long'],
  ['REAL', 'float'],
  ['TIMESTAMP_LTZ', 'timestamp'],
])

/** A type, and how Spark spells it when CHAR or VARCHAR is anywhere inside. */
export interface DeclaredType {
  readonly type: DataType
  readonly spelling: string
  readonly hasLength: boolean
}

export function readDataType(cursor: TokenCursor): DataType {
  return readDeclaredType(cursor).type
}

/** The target of a cast, which unlike a column may be an interval. */
export function readCastType(cursor: TokenCursor): DataType {
  if (!cursor.accept('INTERVAL')) return readDataType(cursor)
  const token = cursor.peek()
  const from = unitIndex(cursor.name())
  const to = cursor.accept('TO') ? unitIndex(cursor.name()) : from
  if (from !== undefined && to !== undefined && from <= to && from < 2 === to < 2) return intervalType(from, to)
  throw cursor.error('expected the units of an interval, such as DAY TO SECOND', token)
}

export function readDeclaredType(cursor: TokenCursor, depth = 0): DeclaredType {
  checkDepth(depth)
  if (cursor.peek().kind !== 'word') throw cursor.unexpected('a type')
  const token = cursor.next()
  const plain = (type: DataType): DeclaredType => ({ type, spelling: sqlTypeName(type), hasLength: false })
  switch (token.key) {
    case 'DECIMAL':
    case 'DEC':
    case 'NUMERIC': {
      if (!cursor.accept('(')) return plain(decimalType(10, 0))
      const precision = Number(cursor.integer())
      const scale = cursor.accept(',') ? Number(cursor.integer()) : 0
      cursor.expect(')')
      return plain(decimalType(precision, scale))
    }
    case 'CHAR':
    case 'CHARACTER':
    case 'VARCHAR': {
      cursor.expect('(')
      if (cursor.sees('-')) throw cursor.unexpected('a length')
      const spelling = `${token.key === 'VARCHAR' ? 'varchar' : 'char'}(${cursor.integer()})`
      cursor.expect(')')
      return { type: STRING, spelling, hasLength: true }
    }
    case 'ARRAY': {
      cursor.expect('<')
      const element = readDeclaredType(cursor, depth + 1)
      cursor.expect('>')
      return { ...element, type: arrayType(element.type), spelling: `array<${element.spelling}>` }
    }
    case 'MAP': {
      cursor.expect('<')
      const key = readDeclaredType(cursor, depth + 1)
      cursor.expect(',')
      const value = readDeclaredType(cursor, depth + 1)
      cursor.expect('>')
      const spelling = `map<${key.spelling},${value.spelling}>`
      return { type: mapType(key.type, value.type), spelling, hasLength: key.hasLength || value.hasLength }
    }
    case 'STRUCT':
      return readStruct(cursor, depth + 1)
  }
  if (token.key === 'TIMESTAMP' && cursor.accept('WITHOUT', 'TIME', 'ZONE')) return plain({ kind: 'timestamp_ntz' })
  const kind = KINDS.get(token.key)
  if (kind) return plain({ kind })
  const hint = didYouMean(token.text, [...KINDS.keys(), 'DECIMAL', 'VARCHAR', 'ARRAY', 'MAP', 'STRUCT'])
  throw cursor.error(
    `${quote(token.text)} is not a type that a Delta table holds.${hint}`,
    token,
    'UNSUPPORTED_DATATYPE',
  )
}

function readStruct(cursor: TokenCursor, depth: number): DeclaredType {
  if (cursor.accept('<>') || cursor.accept('<', '>'))
    return { type: structType([]), spelling: 'struct<>', hasLength: false }
  cursor.expect('<')
  const members = cursor.list((): [Field, DeclaredType] => {
    const name = cursor.name()
    cursor.accept(':')
    const declared = readDeclaredType(cursor, depth)
    const nullable = !cursor.accept('NOT', 'NULL')
    const metadata: Record<string, JsonValue> = cursor.accept('COMMENT')
      ? { [FIELD_KEYS.comment]: cursor.string() }
      : {}
    return [field(name, declared.type, nullable, metadata), declared]
  })
  cursor.expect('>')
  return {
    type: structType(members.map(([member]) => member)),
    spelling: `struct<${members.map(([{ name }, { spelling }]) => `${formatPath([name])}:${spelling}`).join(',')}>`,
    hasLength: members.some(([, declared]) => declared.hasLength),
  }
}
