// `(DESCRIBE HISTORY t)` and `(DESCRIBE DETAIL t)` as subqueries, which the engine does not know.
import { type Token, tokenize } from '@siltlake/expr/internal'
import type { Resolver } from '../query/types.ts'
import { parseScript } from '../syntax/script.ts'
import type { StatementOf } from '../syntax/statements.ts'
import type { StatementContext } from './context.ts'
import { describeDetail, describeHistory } from './describe.ts'

type Described = StatementOf<'DESCRIBE HISTORY' | 'DESCRIBE DETAIL'>

/** Puts a table in the place of each, and keeps every other word where it was, for the sake of errors. */
export function withDescribed(
  query: string,
  resolve: Resolver,
  context: StatementContext,
): { text: string; resolve: Resolver } {
  const tokens = /\bDESC(?:RIBE)?\s+(?:HISTORY|DETAIL)\b/i.test(query) ? tokenize(query) : []
  const statements = new Map<string, Described>()
  let text = query
  for (let at = tokens.length - 4; at >= 0; at--) {
    const close = opensDescribe(tokens.slice(at, at + 3)) && tokens.slice(at).find(({ key }) => key === ')')
    if (!close) continue
    const [name, { start }] = [`#${statements.size}`, tokens[at + 1]]
    statements.set(name, parseScript(query.slice(start, close.start))[0].statement as Described)
    text = text.slice(0, start) + `TABLE \`${name}\``.padEnd(close.start - start) + text.slice(close.start)
  }
  return {
    text,
    async resolve(reference) {
      const statement = reference.parts.length === 1 && statements.get(reference.parts[0])
      if (!statement) return resolve(reference)
      const { schema, batches = [] } = await (statement.kind === 'DESCRIBE HISTORY'
        ? describeHistory.run(statement as StatementOf<'DESCRIBE HISTORY'>, context)
        : describeDetail.run(statement as StatementOf<'DESCRIBE DETAIL'>, context))
      return { kind: 'rows', schema: schema as NonNullable<typeof schema>, batches }
    },
  }
}

function opensDescribe([open, verb, what]: readonly Token[]): boolean {
  return open.key === '(' && ['DESC', 'DESCRIBE'].includes(verb.key) && ['HISTORY', 'DETAIL'].includes(what.key)
}
