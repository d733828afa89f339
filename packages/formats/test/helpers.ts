import { type Batch, concatBytes, formatType, type Scalar, toRows, toScalars } from '@siltlake/core/internal'
import type { InputFile, ReadFilesOptions } from '@siltlake/formats'
import { openFiles } from '@siltlake/formats/internal'
import { collect } from '@siltlake/testkit'

export function file(content: string | Uint8Array, name = 'in.csv'): InputFile {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content
  return { name, size: bytes.length, read: (start, end) => Promise.resolve(bytes.subarray(start, end)) }
}

/** The schema as text, and each row's values in their JSON form. */
export async function load(files: InputFile | string | (InputFile | string)[], options?: ReadFilesOptions) {
  const opened = await openFiles([files].flat(), options)
  const rows = (await collect(opened.batches())).flatMap((batch) => toRows(batch, 'json'))
  return { type: formatType(opened.schema), rows: rows.map((row) => Object.values(row)) }
}

export function scalarsOf(batches: readonly Batch[]): Scalar[][] {
  return batches.flatMap(({ length, columns }) => {
    const scalars = columns.map(toScalars)
    return Array.from({ length }, (_, row) => scalars.map((column) => column[row]))
  })
}

export async function bytesOf(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  return concatBytes(await collect(chunks))
}

export async function textOf(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  return new TextDecoder().decode(await bytesOf(chunks))
}
