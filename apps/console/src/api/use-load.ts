import { useEffect, useState } from 'preact/hooks'
import { Store, useStore } from '../store.ts'
import { type ApiError, toApiError } from './client.ts'

export interface Load<Value> {
  readonly value?: Value
  readonly error?: ApiError
  readonly isLoading: boolean
  readonly retry: () => void
}

const generation = new Store(0)

/** Loads again whatever is on the page. */
export function refreshAll(): void {
  generation.set(generation.value + 1)
}

/**
 * Loads what `key` names, and cancels a load that is no longer wanted. A new key drops the value at once; a new
 * `extent`, such as more rows of the same thing, keeps it until the next one arrives.
 */
export function useLoad<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  key: readonly unknown[],
  extent?: unknown,
): Load<Value> {
  const [attempt, setAttempt] = useState(0)
  const subject = JSON.stringify(key)
  const request = JSON.stringify([subject, extent, attempt, useStore(generation)])
  const [last, setLast] = useState<{ subject?: string; request?: string; value?: Value; error?: ApiError }>({})
  useEffect(() => {
    const controller = new AbortController()
    const settle = (outcome: typeof last): void => {
      if (!controller.signal.aborted) setLast({ subject, request, ...outcome })
    }
    load(controller.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: toApiError(error) }),
    )
    return () => controller.abort()
  }, [request])
  const isLoading = last.request !== request
  return {
    value: last.subject === subject ? last.value : undefined,
    error: isLoading ? undefined : last.error,
    isLoading,
    retry: () => setAttempt(attempt + 1),
  }
}
