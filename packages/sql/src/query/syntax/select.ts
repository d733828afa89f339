import { DeltaError } from '@siltlake/core/internal'
import { type Expr, readExpression } from '@siltlake/expr/internal'
import { type Grouping, type Item, type Select, STAR, type Window } from './ast.ts'
import { readWindow } from './calls.ts'
import type { QueryCursor } from './cursor.ts'
import { readExcluded } from './duck-forms.ts'
import { readFrom, readUsingSample } from './from.ts'

type Sets = number[][]

const MAX_GROUPING_SETS = 4096

export function readSelect(cursor: QueryCursor): Select {
  const leading = cursor.accept('FROM') ? readFrom(cursor) : undefined
  const hasList = cursor.accept('SELECT')
  const distinct = hasList && cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT'
  const distinctOn =
    distinct && cursor.accept('ON') ? cursor.parenthesised(() => cursor.list(readExpression)) : undefined
  const items = hasList ? readItems(cursor) : [STAR]
  const clause = (word: string): Expr | undefined => (cursor.accept(word) ? readExpression(cursor) : undefined)
  const select: Select = {
    kind: 'select',
    distinct: distinct && !distinctOn,
    distinctOn,
    items,
    from: leading ?? (cursor.accept('FROM') ? readFrom(cursor) : undefined),
    where: clause('WHERE'),
    groupBy: cursor.accept('GROUP', 'BY') ? readGroupBy(cursor) : undefined,
    having: clause('HAVING'),
    windows: cursor.accept('WINDOW') ? new Map(cursor.list(() => readNamedWindow(cursor))) : undefined,
    qualify: clause('QUALIFY'),
  }
  return { ...select, from: select.from && readUsingSample(cursor, select.from) }
}

/** A comma may follow the last item before FROM. */
function readItems(cursor: QueryCursor): Item[] {
  const items = [readItem(cursor)]
  while (cursor.accept(',') && !cursor.sees('FROM')) items.push(readItem(cursor))
  return items
}

function readRename(cursor: QueryCursor): [string, string] {
  const from = cursor.name()
  cursor.expect('AS')
  return [from, cursor.name()]
}

function readItem(cursor: QueryCursor): Item {
  if (cursor.sees('FROM')) throw cursor.unexpected('an expression')
  const expr = readExpression(cursor)
  if (expr.kind === 'star') {
    const excluded = readExcluded(cursor)
    const replaces = cursor.accept('REPLACE')
    const replacements = replaces ? cursor.parenthesised(() => cursor.list(() => readItem(cursor))) : undefined
    const renames = cursor.accept('RENAME')
      ? cursor.parenthesised(() => cursor.list(() => readRename(cursor)))
      : undefined
    return { expr: { ...expr, except: [...expr.except, ...excluded] }, replacements, renames }
  }
  if (!cursor.accept('AS') && !cursor.seesAlias()) return { expr }
  return { expr, aliases: cursor.sees('(') ? cursor.names() : [cursor.name()] }
}

function readNamedWindow(cursor: QueryCursor): [string, Window] {
  const name = cursor.name().toLowerCase()
  cursor.expect('AS')
  return [name, readWindow(cursor)]
}

function readGroupBy(cursor: QueryCursor): Grouping | 'all' {
  if (cursor.accept('ALL')) return 'all'
  if (cursor.accept('(', ')')) return { keys: [], sets: [[]] }
  const keys: Expr[] = []
  const readKey = (): number => keys.push(readExpression(cursor)) - 1
  const readSet = (): number[] =>
    cursor.accept('(', ')') ? [] : cursor.sees('(') ? cursor.parenthesised(() => cursor.list(readKey)) : [readKey()]
  const readSets = (): Sets | undefined => {
    if (cursor.accept('GROUPING', 'SETS'))
      return cursor.parenthesised(() => cursor.list(() => readSets() ?? [readSet()]).flat())
    const word = cursor.peek(1).key === '(' ? cursor.acceptOneOf('ROLLUP', 'CUBE') : undefined
    return word
      ? expand(
          word,
          cursor.parenthesised(() => cursor.list(readSet)),
        )
      : undefined
  }
  const parts = cursor.list(() => readSets() ?? readKey())
  if (!parts.every((part) => typeof part === 'number'))
    return { keys, sets: product(parts.map((part) => (typeof part === 'number' ? [[part]] : part))) }
  const word = ['ROLLUP', 'CUBE'].find((name) => cursor.accept('WITH', name))
  return {
    keys,
    sets: word
      ? expand(
          word,
          parts.map((key) => [key]),
        )
      : readSets(),
  }
}

function expand(word: string, groups: Sets): Sets {
  if (word === 'CUBE') return product(groups.map((group) => [group, []]))
  return [...groups, []].map((_, index) => groups.slice(0, groups.length - index).flat())
}

function product(factors: readonly Sets[]): Sets {
  if (factors.reduce((count, sets) => count * sets.length, 1) > MAX_GROUPING_SETS)
    throw new DeltaError('LIMIT_EXCEEDED', `GROUP BY has at most ${MAX_GROUPING_SETS} grouping sets`)
  return factors.reduce((all, sets) => all.flatMap((first) => sets.map((second) => [...first, ...second])), [[]])
}
