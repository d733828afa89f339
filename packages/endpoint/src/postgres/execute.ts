// Runs a portal, and sends its rows.
import { type Batch, hasCode, scalarReader, type StructType, structType } from '@siltlake/core/internal'
import { type Statement, textOf } from '@siltlake/sql/internal'
import { refusal, unsupported } from '../errors.ts'
import { Rows } from '../rows.ts'
import type { Backend } from './backend.ts'
import { refuseBareBytea } from './bare-bytea.ts'
import { commandColumns, noteSettings, runCommand } from './commands.ts'
import type { Request, SqlRequest } from './dialect/translate.ts'
import { type Answer, Portal, textColumns } from './portal.ts'
import { Prepared } from './prepared.ts'
import { cellEncoder } from './values/encode.ts'
import { resultType } from './values/types.ts'
import { dataRow, isBinary, message, rowDescription, warning } from './wire/messages.ts'

/** The statements that change nothing outside their session. */
const READS = /^(?:SELECT|EXPLAIN|SET|RESET|REFRESH|USE(?: CATALOG)?|(?:DESCRIBE|SHOW)\b.*)$/
const CHANGES_SETTINGS = ['SET', 'RESET', 'USE']
/** Clients take the count from the tag, and fail if they get rows too. */
const COUNTED = ['INSERT', 'UPDATE', 'DELETE', 'MERGE']

function givesRows(statement: Statement, { fields }: StructType): boolean {
  const isAssignment = statement.kind === 'SET' && statement.value !== undefined
  return fields.length > 0 && !isAssignment && !COUNTED.includes(statement.kind) && statement.kind !== 'TRUNCATE'
}

function renamed(schema: StructType, { names }: SqlRequest): StructType {
  if (names?.length !== schema.fields.length) return schema
  return structType(schema.fields.map((field, at) => ({ ...field, name: names[at] })))
}

/** The columns that a statement would give, without running it. */
export async function columnsOf(
  backend: Backend,
  request: Request,
  params: readonly unknown[],
  signal: AbortSignal,
): Promise<StructType | undefined> {
  if (request.kind === 'nothing') return textColumns(request.names)
  if (request.kind === 'command') return commandColumns(backend, request.command)
  if (request.kind !== 'sql') return undefined
  const { schema } = await backend.session.describe(textOf(request.parsed.source), { params, signal })
  return givesRows(request.parsed.statement, schema) ? renamed(schema, request) : undefined
}

/** A query starts here, since planning it is the way to know its columns. Anything else waits for Execute. */
export async function describePortal(backend: Backend, portal: Portal): Promise<void> {
  const { request } = portal.prepared
  const isQuery = request.kind === 'sql' && request.parsed.statement.kind === 'SELECT'
  const schema = await backend.inPortal(portal, async (signal) =>
    isQuery ? (await start(backend, portal, signal)).rows?.schema : columnsOf(backend, request, portal.params, signal),
  )
  portal.described = { schema }
  backend.channel.send(rowDescription(schema, portal.formats))
}

/** Sends at most `count` rows. `withColumns` is for a simple query, which nobody has described. */
export function executePortal(backend: Backend, portal: Portal, count: number, withColumns = false): Promise<void> {
  const { channel, warehouse } = backend
  const run = async (signal: AbortSignal): Promise<void> => {
    const answer = await start(backend, portal, signal)
    if (portal.isSuspended) await answer.confirm?.(signal)
    const rows = portal.described && !portal.described.schema ? undefined : answer.rows
    const formats = withColumns && answer.isBinary ? [1] : portal.formats
    if (rows && withColumns) channel.send(rowDescription(rows.schema, formats))
    const sent = rows ? await sendRows(backend, rows, count, formats, signal) : 0
    portal.isSuspended = sent === count
    if (portal.isSuspended) return channel.send(message('s'))
    await portal.finish()
    warehouse.metrics.statement('postgres', true, portal.startedAt)
    channel.send(answer.tag === '' ? message('I') : message('C', [rows ? `${answer.tag} ${sent}` : answer.tag]))
  }
  return backend.inPortal(portal, run)
}

async function start(backend: Backend, portal: Portal, signal: AbortSignal): Promise<Answer> {
  if (portal.answer) return portal.answer
  const answer = (portal.answer = await answerOf(backend, portal, signal))
  const [told, actual] = [portal.described?.schema, answer.rows?.schema]
  const oids = (schema: StructType): string => schema.fields.map(({ type }) => resultType(type).oid).join()
  // Drivers know these words, and prepare the statement again.
  if (told && actual && oids(told) !== oids(actual)) throw unsupported('cached plan must not change result type')
  return answer
}

async function answerOf(backend: Backend, { prepared, params }: Portal, signal: AbortSignal): Promise<Answer> {
  const { request } = prepared
  switch (request.kind) {
    case 'blank':
      return { tag: '' }
    case 'nothing':
      return { tag: 'SELECT', rows: new Rows(textColumns(request.names), []) }
    case 'command':
      return runCommand(backend, request.command)
    case 'declare':
      return declare(backend, request, params)
    case 'sql':
      return runSql(backend, request, params, signal)
  }
}

async function declare(
  backend: Backend,
  { cursor, query }: Request & { kind: 'declare' },
  params: readonly unknown[],
): Promise<Answer> {
  if (!backend.transaction && !cursor.isHeld)
    throw refusal('INVALID_ARGUMENT', '25P01', 'A cursor is declared after BEGIN, or WITH HOLD')
  const prepared = new Prepared({ request: query, hints: { types: new Map(), lists: new Set() }, markers: 0 })
  const portal = new Portal(prepared, params, cursor.isBinary ? [1] : [])
  portal.isHeld = cursor.isHeld
  portal.isSuspended = true
  await backend.addPortal(cursor.name, portal)
  await backend.inPortal(portal, (signal) => start(backend, portal, signal))
  return { tag: 'DECLARE CURSOR' }
}

async function runSql(
  backend: Backend,
  request: SqlRequest,
  params: readonly unknown[],
  signal: AbortSignal,
): Promise<Answer> {
  const { statement } = request.parsed
  const isTemporary = 'temporary' in statement && statement.temporary
  const writes = !READS.test(statement.kind) && !isTemporary
  if (writes && backend.isReadOnly)
    throw refusal('PERMISSION_DENIED', '25006', `${statement.kind} cannot run in a read-only transaction`)
  await refuseBareBytea(backend.session, request.parsed, { params, signal })
  if (CHANGES_SETTINGS.includes(statement.kind)) noteSettings(backend)
  const result = await backend.session.run(request.parsed, { params, signal }).catch((error: unknown) => {
    if (hasCode(error, 'COMMIT_UNKNOWN')) noteWrite(backend)
    throw error
  })
  if (writes) noteWrite(backend)
  for (const { message: text } of result.warnings) backend.channel.send(warning(text))
  const close = (): Promise<void> => result.close()
  if (givesRows(statement, result.schema))
    return {
      tag: 'SELECT',
      rows: new Rows(renamed(result.schema, request), (await Rows.of(result)).take(Infinity)),
      confirm: (later) => backend.session.confirm(result, later),
      close,
    }
  const count = `${statement.kind === 'INSERT' ? ' 0' : ''} ${result.affectedRows ?? 0}`
  return { tag: statement.kind + (COUNTED.includes(statement.kind) ? count : ''), close }
}

function noteWrite(backend: Backend): void {
  backend.recentWrites++
  if (backend.transaction && ++backend.transaction.writes === 1)
    backend.channel.send(
      warning('This write is committed already: each statement commits as it runs, and ROLLBACK cannot undo it'),
    )
}

async function sendRows(
  { channel, warehouse }: Backend,
  rows: Rows,
  count: number,
  formats: readonly number[],
  signal: AbortSignal,
): Promise<number> {
  const encoders = rows.schema.fields.map(({ type }, at) => cellEncoder(type, isBinary(formats, at)))
  let sent = 0
  const send = async (batch: Batch): Promise<void> => {
    warehouse.metrics.rowsSent(batch.length)
    const readers = batch.columns.map(scalarReader)
    for (let row = 0; row < batch.length; row++) {
      channel.send(dataRow(readers.map((read, at) => encoders[at](read(row)))))
      if (channel.isFull) await channel.flush(signal)
    }
    sent += batch.length
  }
  for await (const batch of rows.take(count)) await send(batch)
  return sent
}
