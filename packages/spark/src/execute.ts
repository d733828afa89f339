import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { DeltaError, type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import type { Channel, Response } from './channel.ts'
import { badAnswer, isTransient } from './failure.ts'
import type { ValueOf } from './wire/codec.ts'
import { INTERRUPT_BY_ID, type Plan } from './wire/messages.ts'

export type ExecuteResponse = Response<'ExecutePlan'>

const OPTIONS = [{ reattach: { reattachable: true } }, { chunking: { allowed: true, preferredSize: 2 ** 20 } }]
const LONGEST_PAUSE = 2000
/** How long tidying up may hold the caller. */
export const RELEASE_MILLIS = 5000

/**
 * Runs a plan once, and gives each response once. A stream that ends early or breaks is resumed by the operation's id.
 * The plan is sent again only when the very session that it was sent to says that it never came; even then it keeps its
 * id, which a server accepts only once. Stopping early interrupts the operation.
 */
export async function* execute(
  channel: Channel,
  plan: ValueOf<typeof Plan>,
  { signal, onProgress }: OperationOptions & { readonly signal: AbortSignal },
): AsyncGenerator<ExecuteResponse> {
  throwIfAborted(signal)
  const operationId = randomUUID()
  let lastResponseId: string | undefined
  let mustSend = true
  let hasEnded = false
  /** When the calls began to bring nothing. */
  let stalledAt: number | undefined
  let mayHaveRun = false
  try {
    for (let pause = 0; ;) {
      const responses = mustSend
        ? channel.stream('ExecutePlan', { operationId, plan, options: OPTIONS }, signal)
        : channel.stream('ReattachExecute', { operationId, lastResponseId }, signal)
      const [wasSent, startedAt]: [boolean, number] = [mustSend, Date.now()]
      mustSend = false
      try {
        for await (const response of responses) {
          ;[lastResponseId, stalledAt, pause, mayHaveRun] = [response.responseId, undefined, 0, true]
          if (!lastResponseId) throw badAnswer('a response has no id')
          if ((hasEnded = response.complete !== undefined)) return
          if (!response.progress) yield response
          else onProgress?.({ phase: 'spark', unit: 'bytes', done: bytesRead(response.progress.stages) })
        }
        stalledAt = undefined
      } catch (error) {
        // A proxy may cut a call that is merely quiet, however well the server is doing.
        if (stalledAt === undefined || Date.now() - startedAt > channel.timeout) stalledAt = Date.now()
        const hasTime = Date.now() - stalledAt < channel.timeout
        const isUnknown = error instanceof DeltaError && error.condition === 'INVALID_HANDLE.OPERATION_NOT_FOUND'
        const isKnown = error instanceof DeltaError && error.condition === 'INVALID_HANDLE.OPERATION_ALREADY_EXISTS'
        mustSend = isUnknown && lastResponseId === undefined && channel.serverSessionId !== undefined
        if (!(hasTime && (mustSend || isKnown || isTransient(error)))) {
          hasEnded = !signal.aborted && error instanceof DeltaError
          const isLost = isTransient(error) || ((mayHaveRun || !wasSent) && isOutOfTouch(error))
          throw plan.command?.sql && isLost ? outcomeUnknown(error) : error
        }
      }
      mayHaveRun = true
      if (pause > 0) await sleep(pause, undefined, { signal }).catch(() => throwIfAborted(signal))
      pause = Math.min(pause * 2 + 25, LONGEST_PAUSE)
    }
  } finally {
    if (!hasEnded) await interrupt(channel, operationId, lastResponseId !== undefined)
    await channel.call('ReleaseExecute', { operationId, all: {} }, undefined, RELEASE_MILLIS).catch(() => {})
  }
}

function bytesRead(stages: readonly { readonly bytesRead?: number }[] = []): number {
  return stages.reduce((sum, stage) => sum + (stage.bytesRead ?? 0), 0)
}

/** Errors about the call or its handles, which say nothing of how the statement ended. */
function isOutOfTouch(error: unknown): error is DeltaError {
  if (!(error instanceof DeltaError)) return false
  return error.code === 'SPARK_UNAVAILABLE' || /^INVALID_(?:HANDLE|CURSOR)/.test(error.condition ?? '')
}

function outcomeUnknown(cause: DeltaError): DeltaError {
  const message = `Contact with Spark was lost during the statement, so any change that it makes may have been committed; see the table's history before running it again. ${cause.message}`
  return new DeltaError('COMMIT_UNKNOWN', message, { cause, ...(cause.condition && { condition: cause.condition }) })
}

/** Until the server has answered, the interrupt may overtake the plan, so it is repeated. */
async function interrupt(channel: Channel, operationId: string, hasArrived: boolean): Promise<void> {
  try {
    for (const pause of hasArrived ? [0] : [0, 100, 400, 1000]) {
      await sleep(pause)
      const request = { type: INTERRUPT_BY_ID, operationId }
      if ((await channel.call('Interrupt', request, undefined, RELEASE_MILLIS)).interruptedIds) return
    }
  } catch {
    // A server that cannot be told drops the operation by itself, once nobody has asked after it for some minutes.
  }
}
