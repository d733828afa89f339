import { type ServiceError, status } from '@grpc/grpc-js'
import { DeltaError } from '@siltlake/core/internal'
import type { Address } from './address.ts'
import { ErrorInfo, Status } from './wire/messages.ts'

/** Delta's conflicts, after which nothing was committed. */
const CONFLICT_STATE = '2D521'
const BROKEN = new Set([status.UNAVAILABLE, status.DEADLINE_EXCEEDED, status.CANCELLED])

/** A failed call as a `DeltaError`. It has no `cause`, since a server may echo the token anywhere in its answer. */
export function fromGrpc(error: ServiceError, { authority, secrets, useTls }: Address): DeltaError {
  const hide = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '***').replaceAll(encodeURIComponent(secret), '***'), text)
  const text = hide(error.details ?? error.message)
  const facts = factsOf(error)
  const [condition, sqlState] = [facts?.get('errorClass'), facts?.get('sqlState')].map((fact) => fact && hide(fact))

  if (!facts && (BROKEN.has(error.code) || /RST_STREAM|ECONNRESET/.test(text))) {
    const hint = useTls || /ECONNREFUSED|resolution failed/.test(text) ? '' : '. If it takes TLS, add /;use_ssl=true'
    const reason = text.replace(/^No connection established\. Last error: (?:Error: )?|\.?\s*Resolution note:.*$/gs, '')
    const message = `Cannot reach Spark Connect at ${authority}: ${reason.trim()}${hint}`
    return new DeltaError('SPARK_UNAVAILABLE', message, { retryable: true })
  }
  if (!facts && (error.code === status.UNAUTHENTICATED || error.code === status.PERMISSION_DENIED)) {
    const advice = secrets.length > 0 ? 'Check the token' : 'Give a token'
    return new DeltaError('SPARK_UNAVAILABLE', `Spark Connect at ${authority} refused access: ${text}. ${advice}`)
  }
  if (!facts && error.code === status.UNIMPLEMENTED)
    return new DeltaError('SPARK_UNAVAILABLE', `The server at ${authority} is not Spark Connect 4 or later: ${text}`)

  const [, line, offset] = /\bline (\d+),? pos(?:ition)? (\d+)/.exec(text) ?? []
  // Spark counts from 0 after "pos", and from 1 after "position".
  const place = line && { line: Number(line), position: Number(offset) + Number(!text.includes(`position ${offset}`)) }
  return new DeltaError(
    'SPARK_FAILED',
    explained(summarize(text)) || `Spark failed with ${facts?.get('reason') ?? status[error.code]}`,
    {
      ...(condition && { condition }),
      ...(sqlState && { sqlState }),
      ...place,
      retryable: sqlState === CONFLICT_STATE,
    },
  )
}

/** Spark's words, without the plan, the copy of the statement or the stack that follow them. */
function summarize(text: string): string {
  const end = text.search(/(?<=SQLSTATE: \w{5}.*);?\n|\n+== SQL|\n\tat /)
  return (end < 0 ? text : text.slice(0, end)).trim().replace(/\s*\n\s*/g, ' ')
}

/** Delta's code for these asks for a session on the executors, and only the driver has one. */
function explained(message: string): string {
  if (!/stage failure.*No active or default Spark session/.test(message)) return message
  const cause =
    'Delta Spark cannot purge files with REORG, or drop type widening, where executors are processes of their own'
  return `${cause}; run it without an engine. ${message}`
}

/** Present when Spark itself raised the error, as against the network or a proxy. */
function factsOf({ metadata }: ServiceError): Map<string | undefined, string | undefined> | undefined {
  const [encoded] = metadata?.get('grpc-status-details-bin') ?? []
  if (!(encoded instanceof Uint8Array)) return undefined
  try {
    const detail = Status.decode(encoded).details?.find(({ typeUrl }) => typeUrl?.endsWith('/google.rpc.ErrorInfo'))
    if (!detail?.value) return undefined
    const { reason, metadata: pairs = [] } = ErrorInfo.decode(detail.value)
    return new Map([['reason', reason], ...pairs.map(({ key, value }) => [key, value] as const)])
  } catch {
    return undefined
  }
}

export function isTransient(error: unknown): error is DeltaError {
  return error instanceof DeltaError && error.code === 'SPARK_UNAVAILABLE' && error.retryable
}

export function badAnswer(problem: string, cause?: unknown): DeltaError {
  return new DeltaError('SPARK_FAILED', `The answer from Spark is damaged: ${problem}`, { cause })
}
