import { concatBytes, viewOf } from '@siltlake/core/internal'
import type { InputFile } from '../input.ts'
import { checkFooter, checkMessage } from './flatbuffers.ts'

export const FILE_MAGIC = 'ARROW1'

/** A marker and a length start each message, and alone they end a stream. */
export const PREFIX_BYTES = 8

function metadataLength(prefix: Uint8Array): number {
  if (viewOf(prefix).getInt32(0, true) !== -1) throw new Error('a message does not start with its marker')
  return viewOf(prefix).getUint32(4, true)
}

/** Passes on a stream's messages, each one whole and checked. `inFile` is for the stream that an IPC file wraps. */
export async function* checkedStream(chunks: AsyncGenerator<Uint8Array>, inFile: boolean): AsyncGenerator<Uint8Array> {
  let held: Uint8Array = new Uint8Array(0)

  async function hold(count: number): Promise<boolean> {
    const parts = [held]
    let size = held.length
    for (let next; size < count && !(next = await chunks.next()).done; size += next.value.length) parts.push(next.value)
    if (parts.length > 1) held = concatBytes(parts)
    return size >= count
  }

  async function take(count: number): Promise<Uint8Array> {
    if (!(await hold(count))) throw new Error('it ends inside a message')
    const taken = held.subarray(0, count)
    held = held.subarray(count)
    return taken
  }

  try {
    if (inFile) await take(PREFIX_BYTES)
    while (await hold(1)) {
      const prefix = await take(PREFIX_BYTES)
      const metadata = await take(metadataLength(prefix))
      if (metadata.length === 0) {
        if (!inFile && (await hold(1)))
          throw new Error('bytes follow the end of the stream; give each stream as its own file')
        return
      }
      const body = await take(checkMessage(viewOf(metadata)))
      yield* [prefix, metadata, body].filter((part) => part.length > 0)
    }
  } finally {
    await chunks.return(undefined)
  }
}

/** Checks the footer of an IPC file and the metadata of every message that it lists. */
export async function checkFile(file: InputFile, signal: AbortSignal | undefined): Promise<void> {
  const read = (start: number, length: number): Promise<Uint8Array> => {
    if (start < 0 || start + length > file.size) throw new Error('a block lies outside the file')
    return file.read(start, start + length, signal)
  }
  const footerEnd = file.size - FILE_MAGIC.length - 4
  const tail = await read(footerEnd, FILE_MAGIC.length + 4)
  if (String.fromCharCode(...tail.subarray(4)) !== FILE_MAGIC) throw new Error('its footer is missing')
  const length = viewOf(tail).getUint32(0, true)
  for (const start of checkFooter(viewOf(await read(footerEnd - length, length)))) {
    const metadata = await read(start + PREFIX_BYTES, metadataLength(await read(start, PREFIX_BYTES)))
    if (start + checkMessage(viewOf(metadata)) > file.size) throw new Error('a batch lies outside the file')
  }
}
