import { randomUUID } from 'node:crypto'
import { Client, credentials, Metadata, type ServiceError } from '@grpc/grpc-js'
import { DeltaError, messageOf, throwIfAborted } from '@siltlake/core/internal'
import type { Address } from './address.ts'
import { fromGrpc } from './failure.ts'
import type { Message, ValueOf } from './wire/codec.ts'
import { METHODS } from './wire/messages.ts'

type Method = keyof typeof METHODS
export type Request<Name extends Method> = ValueOf<(typeof METHODS)[Name]['request']>
export type Response<Name extends Method> = ValueOf<(typeof METHODS)[Name]['response']>

type Call = [
  path: string,
  encode: (value: object) => Buffer,
  decode: (encoded: Buffer) => unknown,
  request: object,
  metadata: Metadata,
]

/** Certificates and keys, as PEM. */
export interface TlsOptions {
  /** The authorities to trust, in place of Node's. */
  readonly ca?: string | Uint8Array
  /** With `key`, the client's own certificate. */
  readonly cert?: string | Uint8Array
  readonly key?: string | Uint8Array
}

/** Spark's own limit. Servers before 4.1 send each batch as one message. */
const MAX_MESSAGE_BYTES = 2 ** 27
/** A gRPC server hangs up on a client that pings more often than every five minutes. */
const KEEPALIVE_MILLIS = 360_000

/** The calls of one session, with gRPC's errors turned into ours. Nothing here tries twice. */
export class Channel {
  readonly #address: Address
  readonly #client: Client
  readonly #sessionId = randomUUID()
  readonly timeout: number
  /** Sent with every call once known, so that a restarted server refuses the call rather than start afresh. */
  serverSessionId: string | undefined

  constructor(address: Address, tls: TlsOptions | undefined, timeout: number) {
    this.#address = address
    this.timeout = timeout
    // Without the scheme, a host named "unix" would be read as one.
    this.#client = new Client(`dns:${address.authority}`, credentialsFor(address, tls), {
      'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
      'grpc.enable_retries': 0,
      'grpc.enable_channelz': 0,
      'grpc.service_config_disable_resolution': 1,
      'grpc.use_local_subchannel_pool': 1,
      // A proxy would carry a token for the loopback address to another host.
      'grpc.enable_http_proxy': Number(!address.isLoopback),
      'grpc.keepalive_time_ms': KEEPALIVE_MILLIS,
      'grpc.initial_reconnect_backoff_ms': 100,
      'grpc.max_reconnect_backoff_ms': 2000,
    })
  }

  async call<Name extends Method>(
    name: Name,
    request: Request<Name>,
    signal?: AbortSignal,
    timeout = this.timeout,
  ): Promise<Response<Name>> {
    throwIfAborted(signal)
    return new Promise<Response<Name>>((resolve, reject) => {
      const cancel = (): void => call.cancel()
      const call = this.#client.makeUnaryRequest(
        ...this.#describe(name, request),
        { deadline: Date.now() + timeout },
        (error, response) => {
          signal?.removeEventListener('abort', cancel)
          if (error) reject(fromGrpc(error, this.#address))
          else resolve(response as Response<Name>)
        },
      )
      signal?.addEventListener('abort', cancel)
    }).finally(() => throwIfAborted(signal))
  }

  /** Reads only a few messages ahead of the caller, so that HTTP/2 holds the server back. */
  async *stream<Name extends Method>(
    name: Name,
    request: Request<Name>,
    signal: AbortSignal,
  ): AsyncGenerator<Response<Name>> {
    throwIfAborted(signal)
    const call = this.#client.makeServerStreamRequest(...this.#describe(name, request))
    let failure: ServiceError | undefined
    // Were the stream to see its own error, it would drop the messages that came before it.
    const emit = call.emit.bind(call)
    call.emit = (event: string, ...args: unknown[]) =>
      event === 'error' ? Boolean((failure ??= args[0] as ServiceError)) : emit(event, ...args)
    const cancel = (): void => call.cancel()
    signal.addEventListener('abort', cancel)
    try {
      for await (const response of call) {
        throwIfAborted(signal)
        yield response as Response<Name>
      }
      throwIfAborted(signal)
      if (failure) throw fromGrpc(failure, this.#address)
    } finally {
      signal.removeEventListener('abort', cancel)
      cancel()
    }
  }

  close(): void {
    this.#client.close()
  }

  #describe(name: Method, request: object): Call {
    const { headers, userId = 'siltlake', userAgent = 'siltlake' } = this.#address
    const types: Record<'request' | 'response', Message<object>> = METHODS[name]
    const metadata = new Metadata()
    for (const [key, value] of headers) metadata.set(key, value)
    const { serverSessionId } = this
    return [
      `/spark.connect.SparkConnectService/${name}`,
      (value: object) => {
        const { buffer, byteOffset, length } = types.request.encode(value)
        return Buffer.from(buffer, byteOffset, length)
      },
      (encoded: Buffer): unknown => types.response.decode(encoded),
      { sessionId: this.#sessionId, serverSessionId, user: { id: userId }, clientType: userAgent, ...request },
      metadata,
    ]
  }
}

function credentialsFor({ useTls }: Address, tls: TlsOptions | undefined): ReturnType<typeof credentials.createSsl> {
  if (!useTls && tls) throw new DeltaError('INVALID_ARGUMENT', 'The tls option needs use_ssl=true in the address')
  if (!useTls) return credentials.createInsecure()
  try {
    const [ca, key, cert] = [tls?.ca, tls?.key, tls?.cert].map((pem) => (pem ? Buffer.from(pem) : null))
    return credentials.createSsl(ca, key, cert)
  } catch (error) {
    throw new DeltaError('INVALID_ARGUMENT', `The tls option cannot be used: ${messageOf(error)}`)
  }
}
