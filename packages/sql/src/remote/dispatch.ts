import { tokenize } from '@siltlake/expr/internal'
import { notOnSpark } from '@siltlake/spark/internal'
import type { StatementContext } from '../run/context.ts'
import type { Outcome } from '../run/outcome.ts'
import type { ParsedStatement, Statement, StatementOf } from '../syntax/statements.ts'
import { textOf } from '../syntax/text.ts'
import { cloneTable, convertFolder, createTable } from './create.ts'
import * as spell from './statements.ts'
import type { Translator } from './translator.ts'

/** Runs rewritten text on the cluster. */
export interface Sender {
  readonly query: (text: string) => Promise<Outcome>
  readonly change: (text: string) => Promise<Outcome>
}

/** Undefined for a statement that is not Spark's to run. */
export function runOnSpark(to: Translator, send: Sender, context: StatementContext): Promise<Outcome> | undefined {
  const { parsed } = context
  const { statement } = parsed
  switch (statement.kind) {
    case 'SELECT':
      return to.text(statement.query).then(send.query)
    case 'EXPLAIN':
      return explain(to, statement, parsed).then(send.query)
    case 'DESCRIBE DETAIL':
      return to.table(statement.name).then((table) => send.query(`DESCRIBE DETAIL ${table}`))
    case 'DESCRIBE HISTORY':
      return spell.history(to, statement).then(send.query)
    case 'CREATE TABLE':
      return createTable(to, send, statement, context)
    case 'CLONE':
      return cloneTable(to, send, statement, context)
    case 'CONVERT':
      return convertFolder(to, send, statement, context)
    case 'ALTER TABLE':
      return spell.alterTable(to, statement, parsed.source).then(send.change)
    case 'TRUNCATE':
      return spell.truncate(to, statement).then(send.change)
    case 'OPTIMIZE':
      return spell.optimize(to, statement).then(send.change)
    case 'REORG':
      return spell.reorg(to, statement).then(send.change)
    case 'VACUUM':
      return spell.vacuum(to, statement).then(send.change)
    case 'RESTORE':
      return spell.restore(to, statement).then(send.change)
    case 'INSERT':
    case 'UPDATE':
    case 'DELETE':
    case 'MERGE':
      return planned(to, statement, parsed).then(send.change)
    case 'COPY INTO':
    case 'CACHE SELECT':
      throw notOnSpark(statement.kind)
    default:
      return undefined
  }
}

/** The statements for which Spark makes a plan, and before which a WITH clause can stand. */
async function planned(to: Translator, statement: Statement, { ctes }: ParsedStatement): Promise<string> {
  const lead = ctes && (await to.ctes(ctes))
  switch (statement.kind) {
    case 'SELECT':
      return to.text(statement.query)
    case 'INSERT':
      return spell.clauses(lead, await spell.insert(to, statement))
    case 'UPDATE':
    case 'DELETE':
      return spell.clauses(lead, await spell.rowChange(to, statement))
    case 'MERGE':
      return spell.clauses(lead, await spell.merge(to, statement))
    default:
      throw notOnSpark(`EXPLAIN ${statement.kind} for Delta tables`)
  }
}

async function explain(
  to: Translator,
  { statement }: StatementOf<'EXPLAIN'>,
  parsed: ParsedStatement,
): Promise<string> {
  const { key } = tokenize(textOf(parsed.source))[1]
  return spell.clauses(
    'EXPLAIN',
    /^(?:EXTENDED|FORMATTED|COST|CODEGEN)$/.test(key) && key,
    await planned(to, statement, parsed),
  )
}
