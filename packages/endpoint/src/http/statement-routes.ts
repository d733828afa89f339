import { Readable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import {
  Decimal,
  DeltaError,
  isRecord,
  JsonNumber,
  scalarReader,
  throwIfAborted,
  valueMaker,
} from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { encodeBatches } from '@siltlake/formats/internal'
import type { SqlParams, SqlResult } from '@siltlake/sql'
import { type OpenSession, parseScript } from '@siltlake/sql/internal'
import type { FastifyInstance, FastifyReply } from 'fastify'
import { causeOf } from '../job.ts'
import { Rows } from '../rows.ts'
import { setSetting, useSchema, type Warehouse } from '../warehouse.ts'
import type { Api } from './api.ts'
import { errorBody } from './errors.ts'
import { ARROW_STREAM, STATEMENT_REQUEST } from './openapi.ts'

interface StatementRequest {
  readonly sql: string
  readonly params?: SqlParams
  readonly schema?: string
  readonly settings?: Readonly<Record<string, string | number | boolean>>
  readonly maxRows?: number
}

interface Delivery {
  readonly reply: FastifyReply
  readonly signal: AbortSignal
  readonly warehouse: Warehouse
}

const CHUNK_LENGTH = 2 ** 16
/** How long a client whose statement was cancelled has to read the end of the reply. */
const TAIL_MILLIS = 2000

export function statementRoutes(app: FastifyInstance, api: Api): void {
  const { warehouse } = api
  app.post<{ Body: StatementRequest }>(
    '/api/v1/statements',
    { schema: { body: STATEMENT_REQUEST } },
    (request, reply) =>
      api.withSession(request, reply, (session, signal) =>
        warehouse.metrics.statement('http', () => runScript(session, request.body, { reply, signal, warehouse })),
      ),
  )
}

async function runScript(session: OpenSession, request: StatementRequest, delivery: Delivery): Promise<void> {
  const { sql, params, schema, settings = {}, maxRows = Infinity } = request
  const statements = parseScript(sql)
  if (statements.length === 0) throw new DeltaError('INVALID_ARGUMENT', 'sql holds no statement')
  for (const [key, value] of Object.entries(settings)) await setSetting(session, key, String(value))
  if (schema !== undefined) await useSchema(session, schema)
  const warnings: SqlResult['warnings'][number][] = []
  let left = statements.length
  for await (const result of session.runAll(statements, {
    params: exact(params) as SqlParams,
    signal: delivery.signal,
  })) {
    warnings.push(...result.warnings)
    if (--left === 0) await answer({ ...result, warnings }, maxRows, delivery)
  }
}

/** A number that no double holds keeps its digits. */
function exact(value: unknown): unknown {
  if (value instanceof JsonNumber) return Decimal.from(value.text)
  if (Array.isArray(value)) return value.map(exact)
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, exact(each)])) : value
}

async function answer(result: SqlResult, maxRows: number, delivery: Delivery): Promise<void> {
  const { reply, signal } = delivery
  const rows = await Rows.of(result)
  // Most failures come before the first row, while the status can still say so.
  await rows.hasMore()
  const isArrow = reply.request.headers.accept?.includes(ARROW_STREAM)
  const chunks = isArrow
    ? encodeBatches(rows.schema, rows.take(maxRows), 'arrow')
    : json(result, rows, maxRows, delivery)
  reply.type(isArrow ? ARROW_STREAM : 'application/json; charset=utf-8')
  if (result.version !== undefined) reply.header('silt-version', result.version)
  if (result.affectedRows !== undefined) reply.header('silt-affected-rows', result.affectedRows)
  const cutOff = (): unknown => setTimeout(() => reply.raw.writableFinished || reply.raw.destroy(), TAIL_MILLIS).unref()
  signal.addEventListener('abort', cutOff)
  try {
    await reply.send(Readable.from(chunks, { objectMode: false }))
  } finally {
    signal.removeEventListener('abort', cutOff)
  }
}

/** One JSON object, whose members after `rows` say how the rows ended. */
async function* json(result: SqlResult, rows: Rows, maxRows: number, delivery: Delivery): AsyncGenerator<string> {
  const { command, schema, version, affectedRows, metrics, warnings } = result
  const columns = schema.fields.map(({ name, type, nullable }) => ({ name, type: sqlTypeName(type), nullable }))
  const makers = schema.fields.map(({ type }) => valueMaker(type, 'json'))
  let text = `${JSON.stringify({ command, columns, version, affectedRows, metrics, warnings }).slice(0, -1)},"rows":[`
  let rowCount = 0
  let ending: object
  try {
    for await (const batch of rows.take(maxRows)) {
      const readers = batch.columns.map(scalarReader)
      for (let row = 0; row < batch.length; row++, rowCount++) {
        text += (rowCount > 0 ? ',' : '') + JSON.stringify(readers.map((read, at) => makers[at](read(row))))
        if (text.length < CHUNK_LENGTH) continue
        yield text
        text = ''
        await setImmediate()
      }
      throwIfAborted(delivery.signal)
    }
    ending = { truncated: await rows.hasMore() }
  } catch (error) {
    ending = { truncated: true, error: errorBody(delivery.warehouse.explain(causeOf(error, delivery.signal))) }
  }
  yield `${text}],${JSON.stringify({ rowCount, ...ending }).slice(1)}`
}
