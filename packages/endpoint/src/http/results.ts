// Sends a result as fast as the client takes it.
import { once } from 'node:events'
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { type Batch, scalarReader, throwIfAborted, valueMaker } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { encodeBatches } from '@siltlake/formats/internal'
import type { SqlResult } from '@siltlake/sql'
import type { FastifyReply } from 'fastify'
import { Rows } from '../rows.ts'
import type { Warehouse } from '../warehouse.ts'
import { errorBody } from './errors.ts'
import { ARROW_STREAM } from './openapi.ts'

export interface Delivery {
  readonly reply: FastifyReply
  readonly signal: AbortSignal
  readonly warehouse: Warehouse
  readonly maxRows: number
}

const CHUNK_LENGTH = 2 ** 16
/** How long a client whose statement has ended early has to read the end of the reply. */
const TAIL_MILLIS = 2000

/** Says whether the result went out whole. It throws only while the status can still say so. */
export async function sendResult(result: SqlResult, delivery: Delivery): Promise<boolean> {
  const { reply, signal, warehouse, maxRows } = delivery
  const rows = await Rows.of(result)
  await rows.hasMore()
  const isArrow = reply.request.headers.accept?.includes(ARROW_STREAM)
  reply.type(isArrow ? ARROW_STREAM : 'application/json; charset=utf-8')
  if (result.version !== undefined) reply.header('silt-version', result.version)
  if (result.affectedRows !== undefined) reply.header('silt-affected-rows', result.affectedRows)
  const response = reply.hijack().raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders)
  const json = new JsonResult(result)
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of rows.take(maxRows)) {
      warehouse.metrics.rowsSent(batch.length)
      yield batch
    }
  }
  try {
    await pour(isArrow ? encodeBatches(rows.schema, batches(), 'arrow') : json.chunks(batches()), response, signal)
    response.end(isArrow ? undefined : json.end({ truncated: await rows.hasMore() }))
    await finished(response, { signal })
    return true
  } catch (error) {
    const cause = warehouse.explain(signal.aborted ? signal.reason : error)
    // An Arrow stream has no place for an error, and one that merely stopped would pass for whole.
    if (isArrow) response.destroy()
    else if (!response.writableEnded) response.end(json.end({ truncated: true, error: errorBody(cause) }))
    await finished(response, { signal: AbortSignal.timeout(TAIL_MILLIS) }).catch(() => response.destroy())
    return false
  }
}

async function pour(
  chunks: AsyncIterable<string | Uint8Array>,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  for await (const chunk of chunks) {
    if (!response.write(chunk)) await once(response, 'drain', { signal })
    // A socket that keeps up drains without the event loop, where the other clients wait.
    await setImmediate()
    throwIfAborted(signal)
  }
}

/** One JSON object, whose members after `rows` say how the rows ended. */
class JsonResult {
  readonly #makers: ReturnType<typeof valueMaker>[]
  #text: string
  #rowCount = 0

  constructor({ command, schema, version, affectedRows, metrics, warnings }: SqlResult) {
    const columns = schema.fields.map(({ name, type, nullable }) => ({ name, type: sqlTypeName(type), nullable }))
    this.#makers = schema.fields.map(({ type }) => valueMaker(type, 'json'))
    this.#text = `${JSON.stringify({ command, columns, version, affectedRows, metrics, warnings }).slice(0, -1)},"rows":[`
  }

  async *chunks(batches: AsyncIterable<Batch>): AsyncGenerator<string> {
    for await (const batch of batches) {
      const readers = batch.columns.map(scalarReader)
      for (let row = 0; row < batch.length; row++) {
        const values = JSON.stringify(readers.map((read, at) => this.#makers[at](read(row))))
        this.#text += this.#rowCount++ > 0 ? `,${values}` : values
        if (this.#text.length >= CHUNK_LENGTH) yield this.#take()
      }
    }
  }

  end(ending: object): string {
    return `${this.#take()}],${JSON.stringify({ rowCount: this.#rowCount, ...ending }).slice(1)}`
  }

  #take(): string {
    const text = this.#text
    this.#text = ''
    return text
  }
}
