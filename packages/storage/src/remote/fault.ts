import { messageOf } from '@siltlake/core/internal'

/** Connections that the other end has closed. One that was kept alive shows this only when it is next used. */
const DROPPED = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'])
const NETWORK = /^(E(CONN|HOST|NET|TIMEDOUT|AI_AGAIN|ADDRNOTAVAIL)|UND_ERR_|ERR_STREAM_PREMATURE|REQUEST_SEND_ERROR)/
const PASSING = new Set([
  'ConditionalRequestConflict',
  'OperationAborted',
  'RequestTimeout',
  'RequestTimeTooSkewed',
  'InternalError',
  'SlowDown',
  'TimeoutError',
  'ShortBody',
  'NetworkError',
  'ShortWrite',
  // How the Azure SDK reports a connection that closed halfway. A caller's own abort never gets here.
  'AbortError',
])
const NO_BUCKET = /^(NoSuchBucket|ContainerNotFound)$/
const LONGEST_MESSAGE = 300

/**
 * Why a request failed, in terms common to all services. It holds nothing of the client's own error, which carries the
 * request with its credentials.
 */
export class Fault extends Error {
  /** The service's or the system's name for it. */
  readonly code: string
  readonly status: number | undefined
  /** How long the service asked us to wait, in milliseconds. */
  readonly retryAfter: number

  constructor(code: string, message: string, status?: number, retryAfter?: string | null) {
    super(redact(message))
    this.code = code
    this.status = status
    this.retryAfter = Number(retryAfter) * 1000 || Date.parse(retryAfter ?? '') - Date.now() || 0
  }

  get isDropped(): boolean {
    return DROPPED.has(this.code)
  }

  /** Whether the same request may do better later. */
  get isPassing(): boolean {
    const { code, status = 0 } = this
    if (this.isDropped || PASSING.has(code) || NETWORK.test(code)) return true
    return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505)
  }

  get isMissing(): boolean {
    return (this.status === 404 || this.status === 410) && !NO_BUCKET.test(this.code)
  }

  /** A conditional write found an object. S3's own 409 says only that two writes overlapped, and is passing. */
  get isTaken(): boolean {
    return this.status === 412 || this.code === 'BlobAlreadyExists'
  }

  describe(): string {
    const label = [this.status, this.message.includes(this.code) ? '' : this.code].filter(Boolean).join(' ')
    const advice = this.status === 401 || this.status === 403 ? '; check the credentials and what they allow' : ''
    return `${this.message.replace(/\.$/, '')}${label && ` (${label})`}${advice}`
  }
}

interface Refusal {
  readonly headers?: { readonly 'retry-after'?: string; readonly get?: (name: string) => string | null | undefined }
}

/** The fields by which the three SDKs, Node and fetch say what went wrong. */
interface ClientError {
  readonly name?: string
  readonly code?: string | number
  readonly status?: number
  readonly statusCode?: number
  readonly details?: { readonly errorCode?: string }
  readonly $metadata?: { readonly httpStatusCode?: number; readonly clockSkewCorrected?: boolean }
  readonly cause?: { readonly code?: string }
  readonly $response?: Refusal
  readonly response?: Refusal
}

export function toFault(error: unknown): Fault {
  if (error instanceof Fault) return error
  const {
    name,
    code,
    status: plain,
    statusCode,
    details,
    $metadata,
    cause,
    $response,
    response,
  } = (error ?? {}) as ClientError
  const status = $metadata?.httpStatusCode ?? statusCode ?? plain ?? (typeof code === 'number' ? code : undefined)
  const named = details?.errorCode ?? (typeof code === 'string' ? code : cause?.code) ?? name ?? ''
  // The refusal of a HEAD has no body to say why.
  if ($metadata?.clockSkewCorrected) return new Fault('RequestTimeTooSkewed', "this machine's clock is wrong", status)
  const message = messageOf(error).replace(/^Unknown(Error)?$/, '')
  const headers = ($response ?? response)?.headers
  const retryAfter = headers?.get?.('retry-after') ?? headers?.['retry-after']
  return new Fault(
    named.replace(/^(Rest)?Error$|^Unknown$|^\d+$/, ''),
    message || 'the request failed',
    status,
    retryAfter,
  )
}

function redact(message: string): string {
  return message
    .trim()
    .split('\n', 1)[0]
    .replace(/(:\/\/)[^\s/]*:[^\s/]*@/g, '$1')
    .replace(/\?[\w-]+=\S*/g, '')
    .replace(/\b(sig|signature|accountkey|token|credential)=[^\s;&]*/gi, '$1=…')
    .slice(0, LONGEST_MESSAGE)
}
