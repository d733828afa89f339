// PIVOT and UNPIVOT: after a relation, as Spark and DuckDB have them, and as DuckDB's queries of their own.
import { type Expr, readExpression, readValue, textOf } from '@siltlake/expr/internal'
import type { From, Labelled, Pivot, Unpivot } from './ast.ts'
import { argumentsOf } from './calls.ts'
import type { QueryCursor } from './cursor.ts'
import { queryCall } from './duck-forms.ts'

/** Undefined if neither clause comes next. */
export function readReshaping(cursor: QueryCursor, of: From): From | undefined {
  if (cursor.accept('PIVOT')) return cursor.parenthesised(() => readPivot(cursor, of))
  if (!cursor.accept('UNPIVOT')) return undefined
  const keepsNulls = !cursor.accept('EXCLUDE', 'NULLS') && cursor.accept('INCLUDE', 'NULLS')
  return cursor.parenthesised((): Unpivot => {
    const values = cursor.sees('(') ? cursor.names() : [cursor.name()]
    cursor.expect('FOR')
    const name = cursor.name()
    cursor.expect('IN')
    return { kind: 'unpivot', of, name, values, keepsNulls, sets: cursor.parenthesised(() => readLabelled(cursor)) }
  })
}

/** What follows `PIVOT relation`. */
export function readPivotQuery(cursor: QueryCursor, of: From): Pivot {
  cursor.expect('ON')
  return {
    kind: 'pivot',
    of,
    isQuery: true,
    ...readCells(cursor),
    aggregates: cursor.accept('USING') ? readLabelled(cursor) : [{ expr: queryCall('count') }],
    groupBy: readGroups(cursor),
  }
}

/** What follows `UNPIVOT relation`. */
export function readUnpivotQuery(cursor: QueryCursor, of: From): Unpivot {
  cursor.expect('ON')
  const unpivot = { kind: 'unpivot', of, sets: readLabelled(cursor), keepsNulls: false } as const
  if (!cursor.accept('INTO', 'NAME')) return { ...unpivot, name: 'name', values: ['value'] }
  const name = cursor.name()
  if (!cursor.accept('VALUES')) cursor.expect('VALUE')
  return { ...unpivot, name, values: cursor.list(() => cursor.name()) }
}

function readPivot(cursor: QueryCursor, of: From): Pivot {
  const aggregates = readLabelled(cursor)
  cursor.expect('FOR')
  return { kind: 'pivot', of, isQuery: false, aggregates, ...readCells(cursor), groupBy: readGroups(cursor) }
}

function readCells(cursor: QueryCursor): Pick<Pivot, 'keys' | 'cells'> {
  const key = readValue(cursor)
  if (!cursor.accept('IN') || cursor.seesQuery(1))
    throw cursor.error('PIVOT needs the values that become columns, as in: year IN (2024, 2025)')
  const cells = cursor.parenthesised(() => readLabelled(cursor))
  return {
    keys: argumentsOf(key, 'struct') ?? [key],
    // DuckDB takes a bare word for a string.
    cells: cells.map((cell) =>
      cell.expr.kind === 'name' ? { ...cell, expr: textOf(cell.expr.parts.join('.')) } : cell,
    ),
  }
}

function readGroups(cursor: QueryCursor): Expr[] | undefined {
  return cursor.accept('GROUP', 'BY') ? cursor.list(readExpression) : undefined
}

function readLabelled(cursor: QueryCursor): Labelled[] {
  return cursor.list(() => {
    const expr = readExpression(cursor)
    if (!cursor.accept('AS') && (!cursor.seesAlias() || cursor.sees('FOR'))) return { expr }
    return { expr, label: cursor.seesName() ? cursor.name() : cursor.string() }
  })
}
