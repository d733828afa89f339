import { concatBytes } from '@siltlake/core/internal'
import type { TableRoot } from '@siltlake/log/internal'

type Written = Awaited<ReturnType<TableRoot['store']['put']>>

/** Smaller parts are joined, as each costs the store a call. */
const LEAST_WRITE_BYTES = 128 * 2 ** 10

/** Feeds one file to a store as its bytes come. */
export class FileSink {
  readonly #written: Promise<Written>
  #queue: Uint8Array[] = []
  #end: { readonly error?: unknown } | undefined
  #wake: () => void = () => {}
  #drained: Promise<unknown> = Promise.resolve()
  #onDrained: () => void = () => {}

  constructor({ store }: TableRoot, path: string, signal?: AbortSignal) {
    this.#written = store.put(path, this.#parts(), { signal })
    // The failure is reported by the next call.
    this.#written.catch(() => {})
  }

  /** Waits until the store has taken the bytes before these, so that one write overlaps the making of the next. */
  async write(parts: readonly Uint8Array[]): Promise<void> {
    await Promise.race([this.#written, this.#drained])
    this.#queue = joinSmall(parts)
    this.#drained = new Promise<void>((resolve) => (this.#onDrained = resolve))
    this.#wake()
  }

  close(): Promise<Written> {
    this.#end ??= {}
    this.#wake()
    return this.#written
  }

  /** Stops the write, and waits until the store has given up. */
  async abort(error: unknown): Promise<void> {
    this.#end ??= { error }
    this.#wake()
    await this.#written.catch(() => {})
  }

  async *#parts(): AsyncGenerator<Uint8Array> {
    for (;;) {
      if (this.#end && 'error' in this.#end) throw this.#end.error
      const part = this.#queue.shift()
      if (part) yield part
      else if (this.#end) return
      else {
        this.#onDrained()
        await new Promise<void>((resolve) => (this.#wake = resolve))
      }
    }
  }
}

function joinSmall(parts: readonly Uint8Array[]): Uint8Array[] {
  const runs: Uint8Array[][] = []
  let size = Infinity
  for (const part of parts) {
    if (size + part.length > LEAST_WRITE_BYTES) {
      runs.push([])
      size = 0
    }
    runs[runs.length - 1].push(part)
    size += part.length
  }
  return runs.map((run) => (run.length === 1 ? run[0] : concatBytes(run)))
}
