import { throwIfAborted } from '@siltlake/core/internal'

/** A call into DuckDB holds one of libuv's threads, and files and sockets need one too. */
let free = Math.max(1, (Number(process.env.UV_THREADPOOL_SIZE) || 4) - 1)
const waiting = new Set<() => void>()

/** Runs `work` when a thread can be spared, unless it is cancelled first. */
export async function inTurn<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  const hasTurn = free > 0 ? free-- > 0 : await nextTurn(signal)
  try {
    throwIfAborted(signal)
    return await work()
  } finally {
    if (hasTurn) passOn()
  }
}

function nextTurn(signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const leave = (hasTurn: boolean): void => {
      waiting.delete(take)
      signal.removeEventListener('abort', cancel)
      resolve(hasTurn)
    }
    const [take, cancel] = [(): void => leave(true), (): void => leave(false)]
    waiting.add(take)
    signal.addEventListener('abort', cancel)
  })
}

function passOn(): void {
  const [next] = waiting
  if (next) next()
  else free++
}
