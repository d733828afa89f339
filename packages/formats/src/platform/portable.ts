import { DeltaError } from '@siltlake/core/internal'
import type { InputFile } from '../input.ts'

export function localFile(path: string): Promise<InputFile> {
  const message = `Only Node can open the path ${path}; pass an object with name, size and read`
  return Promise.reject(new DeltaError('INVALID_ARGUMENT', message, { path }))
}

export async function* gunzip(chunks: AsyncGenerator<Uint8Array>): AsyncIterable<Uint8Array> {
  const zipped = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await chunks.next()
      if (next.done) controller.close()
      else controller.enqueue(next.value.slice())
    },
  })
  const reader = zipped.pipeThrough(new DecompressionStream('gzip')).getReader()
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value
  } finally {
    await reader.cancel()
  }
}
