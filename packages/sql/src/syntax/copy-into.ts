import { readSelectItem, type SelectItem } from '@siltlake/expr/internal'
import { readNameOrPath, readProperties } from './clauses.ts'
import type { Parser } from './parser.ts'
import type { Name, Properties } from './statements.ts'

export interface CopyInto {
  readonly kind: 'COPY INTO'
  readonly name: Name
  readonly source: string
  readonly select?: readonly SelectItem[]
  readonly format: 'csv' | 'json' | 'parquet'
  readonly files?: readonly string[]
  readonly pattern?: string
  readonly formatOptions: Properties
  readonly copyOptions: Properties
}

export function readCopyInto(parser: Parser): CopyInto {
  const name = readNameOrPath(parser)
  if (parser.sees('(') || parser.sees('BY'))
    throw parser.unsupported("COPY INTO matches columns by name; rename them in FROM (SELECT ... FROM 'path')")
  parser.expect('FROM')
  const select = parser.accept('(', 'SELECT') ? parser.list(() => readSelectItem(parser)) : undefined
  if (select) parser.expect('FROM')
  const source = parser.string()
  if (parser.sees('WITH')) throw parser.unsupported("COPY INTO takes no credentials; it uses the process's own")
  if (select) parser.expect(')')
  const format = readFormat(parser)
  if (parser.sees('VALIDATE'))
    throw parser.unsupported('COPY INTO has no VALIDATE; a load that fails can be run again, and repeats no file')
  const files = acceptSetting(parser, 'FILES') ? parser.group(() => parser.string()) : undefined
  const pattern = !files && acceptSetting(parser, 'PATTERN') ? parser.string() : undefined
  const formatOptions = parser.accept('FORMAT_OPTIONS') ? readProperties(parser) : {}
  const copyOptions = parser.accept('COPY_OPTIONS') ? readProperties(parser) : {}
  return { kind: 'COPY INTO', name, source, select, format, files, pattern, formatOptions, copyOptions }
}

function readFormat(parser: Parser): CopyInto['format'] {
  if (!acceptSetting(parser, 'FILEFORMAT')) throw parser.unexpected('FILEFORMAT')
  const format = parser.acceptOneOf('CSV', 'JSON', 'PARQUET')
  if (format) return format.toLowerCase() as CopyInto['format']
  if (['AVRO', 'ORC', 'XML', 'TEXT', 'BINARYFILE'].includes(parser.peek().key))
    throw parser.unsupported(`COPY INTO reads CSV, JSON and PARQUET, not ${parser.peek().key}`)
  throw parser.unexpected('CSV, JSON or PARQUET')
}

function acceptSetting(parser: Parser, key: string): boolean {
  if (!parser.accept(key)) return false
  parser.accept('=')
  return true
}
