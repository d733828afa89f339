import { unsupported } from '../analyze/plan.ts'
import type { Query } from './ast.ts'
import { QueryCursor, type TableMention } from './cursor.ts'
import { queryGrammar } from './grammar.ts'
import { readQuery } from './query.ts'

export interface ParsedQuery {
  readonly query: Query
  readonly parameters: readonly (string | number)[]
  readonly mentions: readonly TableMention[]
}

/** Reads a text that is exactly one query. */
export function parseQuery(text: string): ParsedQuery {
  const cursor = new QueryCursor(text)
  cursor.grammar = queryGrammar(cursor)
  const query = readQuery(cursor)
  cursor.accept(';')
  if (cursor.sees('|', '>')) throw unsupported('The |> syntax')
  if (cursor.peek().kind !== 'end') throw cursor.unexpected('the end of the query')
  return { query, parameters: [...cursor.parameters], mentions: cursor.mentions }
}

/** The names of tables and views in a query, in order, without those of its CTEs. */
export function tableMentions(text: string): readonly TableMention[] {
  return parseQuery(text).mentions
}
