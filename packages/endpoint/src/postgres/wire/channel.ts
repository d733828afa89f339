import type { Socket } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { type SecureContext, TLSSocket } from 'node:tls'
import { DeltaError, throwIfAborted } from '@siltlake/core/internal'
import { Fields, violation } from './fields.ts'

export interface Message {
  readonly type: string
  /** Undefined if the message was too large, and has been passed over. */
  readonly fields: Fields | undefined
}

/** How much is read ahead, and how much is gathered before it is sent. */
const BUFFER_BYTES = 2 ** 16
/** How long a client has to take the last message. */
const LINGER_MILLIS = 2000

/** A socket as a series of messages. Neither direction holds more than a message and a buffer. */
export class Channel {
  readonly address: string
  readonly #controller = new AbortController()
  /** Aborted when nothing more will be read, with the reason. */
  readonly ended: AbortSignal = this.#controller.signal
  #socket: Socket
  #input: Buffer[] = []
  #inputBytes = 0
  #output: Uint8Array[] = []
  #outputBytes = 0
  #wanted = 0
  #wake: () => void = () => {}

  constructor(socket: Socket) {
    this.address = socket.remoteAddress ?? 'unknown'
    this.#socket = this.#listen(socket)
  }

  get isEncrypted(): boolean {
    return this.#socket instanceof TLSSocket
  }

  get isFull(): boolean {
    return this.#outputBytes >= BUFFER_BYTES
  }

  /** Answers a request for TLS, and starts it. */
  encrypt(secureContext: SecureContext): void {
    // Anyone on the way could have added these bytes, and they would pass for the client's.
    if (this.#inputBytes > 0) throw violation('it sent data before the TLS handshake')
    this.#socket.removeAllListeners('data').write('S')
    this.#socket = this.#listen(new TLSSocket(this.#socket, { isServer: true, secureContext }))
  }

  /** The first messages have no type. */
  async readStartup(most: number): Promise<Fields> {
    const size = (await this.#take(4)).readInt32BE() - 4
    if (size < 4 || size > most) throw violation('this port speaks the PostgreSQL protocol')
    return new Fields(await this.#take(size))
  }

  async read(most: number): Promise<Message> {
    const head = await this.#take(5)
    const [type, size] = [String.fromCharCode(head[0]), head.readInt32BE(1) - 4]
    if (size < 0) throw violation('a message has a wrong length')
    if (size <= most) return { type, fields: new Fields(await this.#take(size)) }
    for (let left = size; left > 0; left -= BUFFER_BYTES) await this.#take(Math.min(left, BUFFER_BYTES))
    return { type, fields: undefined }
  }

  send(bytes: Uint8Array): void {
    this.#output.push(bytes)
    this.#outputBytes += bytes.length
  }

  /** Waits while the client is behind, and always lets other connections have a turn. */
  async flush(signal: AbortSignal = this.ended): Promise<void> {
    this.#write()
    const wake = (): void => this.#wake()
    signal.addEventListener('abort', wake)
    while (this.#socket.writableNeedDrain && !signal.aborted) await this.#change()
    signal.removeEventListener('abort', wake)
    await setImmediate()
    throwIfAborted(signal)
  }

  /** Makes the read that is waiting, and each later one, fail. */
  stop(reason: DeltaError): void {
    this.#controller.abort(reason)
    this.#wake()
  }

  close(): void {
    this.#write()
    const timer = setTimeout(() => this.#socket.destroy(), LINGER_MILLIS).unref()
    this.#socket.once('close', () => clearTimeout(timer)).removeAllListeners('data')
    this.#socket.end().resume()
  }

  #write(): void {
    if (this.#outputBytes > 0 && this.#socket.writable) this.#socket.write(Buffer.concat(this.#output))
    ;[this.#output, this.#outputBytes] = [[], 0]
  }

  #listen(socket: Socket): Socket {
    return socket
      .on('data', (chunk: Buffer) => {
        this.#input.push(chunk)
        this.#inputBytes += chunk.length
        if (this.#inputBytes >= Math.max(this.#wanted, BUFFER_BYTES)) socket.pause()
        this.#wake()
      })
      .on('drain', () => this.#wake())
      .on('error', () => socket.destroy())
      .on('close', () => this.stop(new DeltaError('ABORTED', 'The client has gone')))
  }

  async #take(size: number): Promise<Buffer> {
    for (this.#wanted = size; this.#inputBytes < size && !this.ended.aborted; await this.#change())
      this.#socket.resume()
    this.#wanted = 0
    this.ended.throwIfAborted()
    const all = this.#input.length === 1 ? this.#input[0] : Buffer.concat(this.#input)
    this.#inputBytes -= size
    this.#input = this.#inputBytes > 0 ? [all.subarray(size)] : []
    if (this.#inputBytes < BUFFER_BYTES) this.#socket.resume()
    return all.subarray(0, size)
  }

  #change(): Promise<void> {
    return new Promise((resolve) => (this.#wake = resolve))
  }
}
