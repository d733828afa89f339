// What apps/console needs beyond statements. These routes are its own: they are not in /openapi.json, and may change.
import { complete } from '@siltlake/sql/internal'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { asCaller, type Caller } from '../console/caller.ts'
import { surveyFiles } from '../console/files.ts'
import { checkHealth } from '../console/health.ts'
import { listObjects, objectFacts } from '../console/objects.ts'
import type { Completions } from '../console/shapes.ts'
import type { Api } from './api.ts'

interface TableQuery {
  readonly schema: string
  readonly name: string
  readonly version?: string
  readonly timestamp?: string
  readonly column?: string | readonly string[]
}

const ROOT = '/api/v1/console'
const MOST_COLUMNS = 4
const STRING = { type: 'string' }
const TABLE_QUERY = {
  type: 'object',
  required: ['schema', 'name'],
  properties: {
    schema: STRING,
    name: STRING,
    version: { ...STRING, pattern: '^\\d{1,15}$' },
    timestamp: STRING,
    column: { type: ['string', 'array'], maxItems: MOST_COLUMNS },
  },
}
const TYPED_TEXT = { type: 'object', required: ['before', 'after'], properties: { before: STRING, after: STRING } }

export function consoleRoutes(app: FastifyInstance, api: Api): void {
  function answer<T>(request: FastifyRequest, reply: FastifyReply, work: (caller: Caller) => Promise<T>): Promise<T> {
    return api.withSession(request, reply, (session, signal) => asCaller(session, signal, work))
  }

  function tableRoute(
    path: string,
    work: (caller: Caller, name: string[], query: TableQuery) => Promise<object>,
  ): void {
    app.get<{ Querystring: TableQuery }>(
      `${ROOT}/${path}`,
      { schema: { querystring: TABLE_QUERY } },
      (request, reply) => {
        const { query } = request
        return answer(request, reply, (caller) => work(caller, [query.schema, query.name], query))
      },
    )
  }

  app.get(`${ROOT}/tables`, (request, reply) => answer(request, reply, listObjects))
  tableRoute('table', (caller, name, query) =>
    objectFacts(caller, name, { version: versionOf(query), timestamp: query.timestamp }),
  )
  tableRoute('files', (caller, name, query) =>
    surveyFiles(caller, name, { version: versionOf(query), names: [query.column ?? []].flat() }),
  )
  tableRoute('doctor', checkHealth)
  app.post<{ Body: { before: string; after: string } }>(
    `${ROOT}/completions`,
    { schema: { body: TYPED_TEXT } },
    (request, reply) =>
      answer<Completions>(request, reply, ({ context }) =>
        complete(context.state, request.body.before, request.body.after),
      ),
  )
}

function versionOf({ version }: TableQuery): number | undefined {
  return version === undefined ? undefined : Number(version)
}
