import { Decimal, DeltaError, isRecord, JsonNumber, MAX_JSON_DEPTH, type Warning } from '@siltlake/core/internal'
import type { SqlParams } from '@siltlake/sql'
import { type OpenSession, parseScript } from '@siltlake/sql/internal'
import type { FastifyInstance } from 'fastify'
import { setSetting, useSchema } from '../warehouse.ts'
import type { Api } from './api.ts'
import { STATEMENT_REQUEST } from './openapi.ts'
import { type Delivery, sendResult } from './results.ts'

interface StatementRequest {
  readonly sql: string
  readonly params?: SqlParams
  readonly schema?: string
  readonly settings?: Readonly<Record<string, string | number | boolean>>
  readonly maxRows?: number
}

export function statementRoutes(app: FastifyInstance, api: Api): void {
  const { warehouse } = api
  app.post<{ Body: StatementRequest }>(
    '/api/v1/statements',
    { schema: { body: STATEMENT_REQUEST } },
    async (request, reply) => {
      const { body } = request
      const startedAt = performance.now()
      let ok = false
      try {
        ok = await api.withSession(request, reply, (session, signal) =>
          runScript(session, body, { reply, signal, warehouse, maxRows: body.maxRows ?? Infinity }),
        )
      } finally {
        warehouse.metrics.statement('http', ok, startedAt)
      }
    },
  )
}

async function runScript(session: OpenSession, request: StatementRequest, delivery: Delivery): Promise<boolean> {
  const { sql, schema, settings = {} } = request
  const options = { params: exact(request.params) as SqlParams, signal: delivery.signal }
  const statements = parseScript(sql, options.params)
  for (const [key, value] of Object.entries(settings)) await setSetting(session, key, String(value))
  if (schema !== undefined) await useSchema(session, schema)
  const warnings: Warning[] = []
  let left = statements.length
  for await (const result of session.runAll(statements, options)) {
    warnings.push(...result.warnings)
    if (--left === 0) return await sendResult({ ...result, warnings }, delivery)
  }
  throw new DeltaError('INVALID_ARGUMENT', 'sql holds no statement')
}

/** A number that no double holds keeps its digits. */
function exact(value: unknown, depth = 0): unknown {
  if (depth > MAX_JSON_DEPTH) throw new DeltaError('LIMIT_EXCEEDED', `params are nested over ${MAX_JSON_DEPTH} deep`)
  if (value instanceof JsonNumber) return Decimal.from(value.text)
  if (Array.isArray(value)) return value.map((each) => exact(each, depth + 1))
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, exact(each, depth + 1)]))
    : value
}
