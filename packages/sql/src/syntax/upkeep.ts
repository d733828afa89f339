// OPTIMIZE, REORG, VACUUM, RESTORE and CONVERT.
import {
  acceptBeforeName,
  readColumns,
  readCount,
  readList,
  readName,
  readNameOrPath,
  readTimeTravel,
} from './clauses.ts'
import type { Parser } from './parser.ts'
import { readWhere } from './rows.ts'
import type { Statement } from './statements.ts'

export function readOptimize(parser: Parser): Statement {
  const name = readNameOrPath(parser)
  const isFull = parser.accept('FULL')
  const where = readWhere(parser)
  const zOrderBy = parser.accept('ZORDER', 'BY') ? readList(parser, () => parser.path()) : undefined
  return { kind: 'OPTIMIZE', name, where, zOrderBy, full: isFull || parser.accept('FULL') }
}

export function readReorg(parser: Parser): Statement {
  acceptBeforeName(parser, 'TABLE')
  const name = readNameOrPath(parser)
  const where = readWhere(parser)
  parser.expect('APPLY', '(')
  if (parser.accept('UPGRADE')) {
    parser.expect('UNIFORM', '(', 'ICEBERG_COMPAT_VERSION', '=')
    const compatVersion = readCount(parser)
    parser.expect(')', ')')
    return { kind: 'REORG', name, where, apply: 'upgradeUniform', compatVersion }
  }
  const apply = parser.accept('PURGE') ? 'purge' : parser.accept('SHRED', 'VARIANT') ? 'shredVariant' : undefined
  if (!apply) throw parser.unexpected('PURGE, SHRED VARIANT or UPGRADE UNIFORM')
  parser.expect(')')
  return { kind: 'REORG', name, where, apply }
}

export function readVacuum(parser: Parser): Statement {
  const name = readNameOrPath(parser)
  let [mode, retainHours, dryRun]: [string | undefined, number | undefined, boolean] = [undefined, undefined, false]
  for (;;) {
    if (!mode && (parser.sees('LITE') || parser.sees('FULL'))) mode = parser.next().key
    else if (retainHours === undefined && parser.accept('RETAIN')) retainHours = readHours(parser)
    else if (!dryRun && parser.accept('DRY', 'RUN')) dryRun = true
    else if (parser.sees('USING')) throw parser.unsupported('VACUUM takes no inventory; LITE also lists no files')
    else return { kind: 'VACUUM', name, retainHours, lite: mode === 'LITE', dryRun }
  }
}

function readHours(parser: Parser): number {
  const { kind, text } = parser.peek()
  if (kind !== 'number' || !Number.isFinite(Number(text))) throw parser.unexpected('a number of hours')
  parser.next()
  parser.expect('HOURS')
  return Number(text)
}

export function readRestore(parser: Parser): Statement {
  acceptBeforeName(parser, 'TABLE')
  const name = readNameOrPath(parser)
  parser.accept('TO')
  const travel = readTimeTravel(parser)
  if (Object.keys(travel).length === 0) throw parser.unexpected('VERSION AS OF or TIMESTAMP AS OF')
  return { kind: 'RESTORE', name, ...travel }
}

export function readConvert(parser: Parser): Statement {
  parser.expect('TO', 'DELTA')
  const name = readName(parser)
  // The statistics come from the footers, which are read in any case.
  parser.accept('NO', 'STATISTICS')
  return { kind: 'CONVERT', name, partitionBy: parser.accept('PARTITIONED', 'BY') ? readColumns(parser) : undefined }
}
