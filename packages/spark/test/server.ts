// A small Spark Connect server on the loopback address, whose answers and faults a test chooses.
import { once } from 'node:events'
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js'
import { ErrorInfo, METHODS, Relation, Status } from '@siltlake/spark/internal'
import { type Table, tableFromArrays, tableFromIPC, tableToIPC } from 'apache-arrow'
import { onTestFinished } from 'vitest'

/** A command's rows, a query's batches, or a statement that never ends. */
export type Answer = { rows?: Table; version?: number } | { batches: Iterable<Table | Error> } | 'hang'

export interface Behaviour {
  answer?: (sql: string) => Answer | undefined
  token?: string
  tls?: { cert: string; key: string }
  /** Called before each response of a stream. `break` cuts the call, and `end` closes it early. */
  fault?: (at: { method: string; index: number; sent: number }) => 'break' | 'end' | undefined
  /** Whether to cut an ExecutePlan call before the plan is taken in. */
  dropPlan?: () => boolean
  /** Splits each batch over this many messages. */
  chunks?: number
}

export function sparkError(errorClass: string, message: string, sqlState = '42000'): Error {
  const pairs = Object.entries({ errorClass, sqlState }).map(([key, value]) => ({ key, value }))
  const value = ErrorInfo.encode({ reason: 'org.apache.spark.SparkException', metadata: pairs })
  const details = Status.encode({ details: [{ typeUrl: 'type.googleapis.com/google.rpc.ErrorInfo', value }] })
  const metadata = new Metadata()
  metadata.set('grpc-status-details-bin', Buffer.from(details))
  return Object.assign(new Error(message), { code: status.INTERNAL, details: message, metadata })
}

export const ids = (...values: number[]) => tableFromArrays({ id: BigInt64Array.from(values, BigInt) })

const BROKEN = { code: status.UNAVAILABLE, details: 'Connection dropped' }

export async function fakeSpark(behaviour: Behaviour = {}) {
  const { answer = () => ({}), token, tls, fault, dropPlan, chunks = 1 } = behaviour
  const operations = new Map<string, { source: Iterator<any>; responses: any[] }>()
  const queries = new Map<string, Iterable<Table | Error>>()
  const state = {
    /** Each statement that was run, with its parameters. */
    statements: [] as any[],
    views: new Map<string, Table>(),
    settings: new Map<string, string>(),
    calls: [] as string[],
    interrupted: 0,
    restart() {
      operations.clear()
      serverSessionId += '+'
    },
  }
  let serverSessionId = 'first'

  function* responsesTo({ command, root }: any) {
    if (command?.createView)
      state.views.set(command.createView.name, tableFromIPC(new Uint8Array(command.createView.input.local.data)))
    else if (command) {
      const { sql } = command.sql.input
      state.statements.push(sql)
      const given = answer(sql.query) ?? {}
      if (given === 'hang') for (;;) yield undefined
      else if ('batches' in given) queries.set(sql.query, given.batches)
      else if (given.version !== undefined)
        state.settings.set('spark.databricks.delta.lastCommitVersionInSession', `${given.version}`)
      const relation = 'batches' in given ? { sql } : { local: { data: given.rows && tableToIPC(given.rows) } }
      yield { sqlResult: { relation: Relation.encode(relation) } }
    } else {
      const relation = Relation.decode(root)
      for (const table of queries.get((relation.withRelations?.root ?? relation).sql!.query!)!) {
        if (table instanceof Error) throw table
        const data = tableToIPC(table)
        const size = Math.ceil(data.length / chunks)
        for (let at = 0; at < chunks; at++) {
          const part = data.subarray(at * size, (at + 1) * size)
          yield { arrow: { data: part, rowCount: table.numRows, chunkIndex: at, chunkCount: chunks } }
        }
      }
    }
    yield { complete: {} }
  }

  async function send(method: string, call: any) {
    const { operationId, lastResponseId = '-1' } = call.request
    const operation = operations.get(operationId)
    if (!operation) throw sparkError('INVALID_HANDLE.OPERATION_NOT_FOUND', 'The handle is invalid')
    const first = Number(lastResponseId) + 1
    for (let index = first; !call.cancelled; index++) {
      const response = (operation.responses[index] ??= operation.source.next().value)
      if (!response) return
      const trouble = fault?.({ method, index, sent: index - first })
      if (trouble === 'break') throw BROKEN
      if (trouble === 'end') break
      if (!call.write({ ...response, responseId: `${index}` })) await once(call, 'drain')
      if (response.complete) break
    }
    call.end()
  }

  const handlers: Record<string, (call: any) => unknown> = {
    ExecutePlan(call) {
      const { operationId, plan } = call.request
      if (dropPlan?.()) throw BROKEN
      if (operations.has(operationId))
        throw sparkError('INVALID_HANDLE.OPERATION_ALREADY_EXISTS', 'The handle is invalid')
      operations.set(operationId, { source: responsesTo(plan), responses: [] })
      return send('ExecutePlan', call)
    },
    ReattachExecute: (call) => send('ReattachExecute', call),
    Interrupt({ request: { operationId } }) {
      if (!operations.has(operationId)) return {}
      state.interrupted++
      return { interruptedIds: [operationId] }
    },
    Config({ request: { operation } }) {
      for (const { key, value } of operation.set?.pairs ?? []) {
        if (key === 'spark.sql.extensions') throw sparkError('CANNOT_MODIFY_STATIC_CONFIG', 'Cannot modify it')
        state.settings.set(key, value)
      }
      for (const key of operation.unset?.keys ?? []) state.settings.delete(key)
      return {
        serverSessionId,
        pairs: operation.get?.keys.map((key: string) => ({ key, value: state.settings.get(key) })),
      }
    },
  }

  const server = new Server()
  for (const [name, { request, response }] of Object.entries<any>(METHODS)) {
    const streams = name === 'ExecutePlan' || name === 'ReattachExecute'
    const handle = async (call: any, reply?: any) => {
      try {
        state.calls.push(name)
        const [given] = call.metadata.get('authorization')
        if (token && given !== `Bearer ${token}`)
          throw { code: status.UNAUTHENTICATED, details: `Invalid credentials: ${given}` }
        if ((call.request.serverSessionId ?? serverSessionId) !== serverSessionId)
          throw sparkError('INVALID_HANDLE.SESSION_CHANGED', 'The server was restarted')
        const result = await handlers[name]?.(call)
        reply?.(null, result ?? {})
      } catch (error) {
        if (streams) call.emit('error', error)
        else reply(error)
      }
    }
    const encode = (value: object) => Buffer.from(response.encode(value))
    server.register(
      `/spark.connect.SparkConnectService/${name}`,
      (call: any, reply?: any) => void handle(call, reply),
      encode,
      request.decode,
      streams ? 'serverStream' : 'unary',
    )
  }
  const credentials = tls
    ? ServerCredentials.createSsl(null, [{ cert_chain: Buffer.from(tls.cert), private_key: Buffer.from(tls.key) }])
    : ServerCredentials.createInsecure()
  const port = await new Promise<number>((resolve, reject) =>
    server.bindAsync('127.0.0.1:0', credentials, (error, bound) => (error ? reject(error) : resolve(bound))),
  )
  const stop = () => server.forceShutdown()
  onTestFinished(stop)
  const texts = () => state.statements.map(({ query }) => query as string)
  return Object.assign(state, { port, url: `sc://127.0.0.1:${port}`, stop, texts })
}
