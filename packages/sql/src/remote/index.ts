// Runs a session's statements on a Spark cluster. The catalog and the settings stay here.
import type { Session } from '@siltlake/config'
import { type Batch, BATCHES, DeltaError, fieldIndex, getScalar, hasCode, optionsOf } from '@siltlake/core/internal'
import { Cluster, type Outcome as Answer } from '@siltlake/spark/internal'
import type { QueryDescription } from '../query/types.ts'
import type { StatementContext } from '../run/context.ts'
import type { Outcome } from '../run/outcome.ts'
import { type SqlText, wholeText } from '../syntax/text.ts'
import type { ViewEntry } from '../workspace/entries.ts'
import { runOnSpark, type Sender } from './dispatch.ts'
import { finderOf } from './names.ts'
import { Translator } from './translator.ts'

export class Remote {
  readonly #cluster: Cluster

  private constructor(cluster: Cluster) {
    this.#cluster = cluster
  }

  static async open(address: string, config: Session, signal: AbortSignal | undefined): Promise<Remote> {
    return new Remote(await Cluster.open(address, config, { signal }))
  }

  /** Undefined for a statement that runs here, as it concerns only the session or the catalog. */
  run(context: StatementContext): Promise<Outcome> | undefined {
    const to = new Translator(finderOf(context.gate), context.params)
    const send: Sender = {
      query: async (text) => {
        const { result, warnings } = await this.#send(text, to, context, false)
        return { ...(await result[BATCHES]()), warnings, close: () => result.close() }
      },
      change: async (text) => changeOutcome(await this.#send(text, to, context, true)),
    }
    return runOnSpark(to, send, context)
  }

  /** Has Spark plan a query, with null for each parameter that has no value. */
  async describe(sql: SqlText | string, context: StatementContext, view?: ViewEntry): Promise<QueryDescription> {
    const { gate, parsed, params } = context
    const nulls = Object.fromEntries(parsed.parameters.map((name) => [name, null]))
    const to = new Translator(finderOf(gate, view && [view]), { ...nulls, ...params })
    const query = await to.text(typeof sql === 'string' ? wholeText(sql) : sql)
    const { result } = await this.#send(`SELECT * FROM (${query}) LIMIT 0`, to, context, false)
    const schema = await result.schema()
    await result.close()
    return { schema, parameters: parsed.parameters.map((name) => ({ name, type: undefined })) }
  }

  close(): Promise<void> {
    return this.#cluster.close()
  }

  async #send(
    text: string,
    { params }: Translator,
    { operation, parsed }: StatementContext,
    isChange: boolean,
  ): Promise<Answer> {
    try {
      return await this.#cluster.run(text, { ...operation, params, isChange })
    } catch (error) {
      throw parsed.source.script.startsWith(text) ? error : withoutPlace(error)
    }
  }
}

async function changeOutcome({ result, version, warnings }: Answer): Promise<Outcome> {
  const { schema, batches } = await result[BATCHES]()
  const all: Batch[] = []
  for await (const batch of batches) all.push(batch)
  const affected = all.at(0)?.columns[fieldIndex(schema, 'num_affected_rows')]
  // Spark gives -1 where it has not counted.
  const count = Number((affected && getScalar(affected, 0)) ?? -1)
  return { schema, batches: all, version, warnings, affectedRows: count < 0 ? undefined : count }
}

/** Spark's line and position are those of the rewritten text, which the user has not seen. */
function withoutPlace(error: unknown): unknown {
  if (!hasCode(error, 'SPARK_FAILED')) return error
  const { line: _, position: __, ...facts } = optionsOf(error)
  return new DeltaError(error.code, error.message.replace(/(?:; line \d+ pos \d+| \(line \d+, pos \d+\))$/, ''), facts)
}
