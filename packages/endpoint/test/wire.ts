// Speaks the protocol message by message on a connection that `pg` has logged in, for what that driver never sends.
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type pg from 'pg'

export const int16 = (value: number): Buffer => Buffer.from([value >> 8, value])
export const int32 = (value: number): Buffer => Buffer.from([value >> 24, value >> 16, value >> 8, value])

type Part = string | Buffer

export function message(type: string, ...parts: Part[]): Buffer {
  const body = Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(`${part}\0`) : part)))
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body])
}

export const SYNC = message('S')
export const parse = (text: string, oids: number[] = []): Buffer =>
  message('P', '', text, int16(oids.length), ...oids.map(int32))
export const execute = (count = 0): Buffer => message('E', '', int32(count))

/** Values and results are all binary. */
export function bind(values: Buffer[] = []): Buffer {
  const binary = [int16(1), int16(1)]
  return message(
    'B',
    '',
    '',
    ...binary,
    int16(values.length),
    ...values.flatMap((value) => [int32(value.length), value]),
    ...binary,
  )
}

export interface Reply {
  /** The letter of each message. */
  readonly types: string
  /** Cells in hexadecimal. */
  readonly rows: string[][]
  readonly errors: string
}

/** Sends the messages, and reads until the server is ready or hangs up. */
export function takeOver(client: pg.Client): (...messages: Buffer[]) => Promise<Reply> {
  const socket = client.connection.stream.removeAllListeners('data')
  const chunks = socket[Symbol.asyncIterator]()
  return async (...messages) => {
    socket.write(Buffer.concat(messages))
    const reply = { types: '', rows: [] as string[][], errors: '' }
    for (let bytes = Buffer.alloc(0); !reply.types.endsWith('Z');) {
      if (bytes.length < 5 || bytes.length <= bytes.readInt32BE(1)) {
        const next = await chunks.next().catch(() => ({ done: true, value: undefined }))
        if (next.done) break
        bytes = Buffer.concat([bytes, next.value])
        continue
      }
      const [type, body] = [String.fromCharCode(bytes[0]), bytes.subarray(5, 1 + bytes.readInt32BE(1))]
      bytes = bytes.subarray(5 + body.length)
      reply.types += type
      if (type === 'D') reply.rows.push(cellsOf(body))
      if (type === 'E') reply.errors += body.toString()
    }
    return reply
  }
}

function cellsOf(body: Buffer): string[] {
  const cells: string[] = []
  for (let at = 2; at < body.length;) {
    const end = at + 4 + Math.max(0, body.readInt32BE(at))
    cells.push(body.toString('hex', at + 4, end))
    at = end
  }
  return cells
}

/** All that the server says on a new connection before it hangs up. */
export async function say(port: number, bytes: Buffer): Promise<string> {
  const socket: Socket = connect(port, '127.0.0.1')
  let heard = ''
  socket.on('data', (chunk) => (heard += chunk.toString())).write(bytes)
  await once(socket, 'close')
  return heard
}

export function cancel(client: pg.Client, secret?: number): Promise<string> {
  const { processID, secretKey } = client as unknown as { processID: number; secretKey: number }
  return say(client.port, message('', int32(80_877_102), int32(processID), int32(secret ?? secretKey)))
}
