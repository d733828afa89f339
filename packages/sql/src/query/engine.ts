import { Databases } from './duck/databases.ts'
import { Statement } from './statement.ts'
import type { QueryContext, QueryEngine } from './types.ts'

/**
 * A query is parsed and typed here, by Spark's rules, and DuckDB runs the SQL that is generated from that. So DuckDB
 * never sees a user's text, and reads only the files that the resolver's tables have.
 */
export function createQueryEngine(): QueryEngine {
  const databases = new Databases()
  const statements = new Set<Statement>()

  async function use<T>(
    context: QueryContext,
    work: (statement: Statement) => Promise<T>,
    staysOpen = false,
  ): Promise<T> {
    const statement: Statement = new Statement(context, databases, () => statements.delete(statement))
    statements.add(statement)
    try {
      const result = await work(statement)
      if (!staysOpen) await statement.close()
      return result
    } catch (error) {
      await statement.close()
      throw error
    }
  }

  return {
    run: (text, context) => use(context, (statement) => statement.run(text), true),
    describe: (text, context) => use(context, (statement) => statement.describe(text)),
    explain: (text, context) => use(context, (statement) => statement.explain(text)),
    async close() {
      await Promise.all([...statements].map((statement) => statement.close()))
      await databases.retire()
    },
  }
}
