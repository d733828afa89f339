import type { Socket } from 'node:net'

const READ_BYTES = 2 ** 20

let options: Promise<object> | undefined

/**
 * Options for an HTTP agent whose sockets all read into one buffer. Otherwise Node allocates one for every 64 KiB that
 * arrives, and collecting them takes most of the processor time of a download.
 */
export function leanSocketOptions(): Promise<object> {
  return (options ??= parserCopies().then((isSafe) =>
    isSafe ? { onread: { buffer: Buffer.alloc(READ_BYTES), callback } } : {},
  ))
}

function callback(this: Socket, length: number, buffer: Buffer): boolean {
  this.emit('data', buffer.subarray(0, length))
  return true
}

/** The buffer can be used again only if the HTTP parser copies a body out of it, which Node does but does not promise. */
async function parserCopies(): Promise<boolean> {
  if (process.versions.bun || process.versions.deno) return false
  const [{ get }, { Duplex }] = await Promise.all([import('node:http'), import('node:stream')])
  const reply = Buffer.from('HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nx')
  const socket = new Duplex({ read: () => {}, write: () => socket.push(reply) })
  const body = await new Promise<Buffer | undefined>((resolve) => {
    get({ createConnection: () => socket as Socket }, (response) => response.once('data', resolve)).on('error', () =>
      resolve(undefined),
    )
  })
  socket.destroy()
  reply.fill(0)
  return body?.toString() === 'x'
}
