import { type Batch, encodeUtf8, type Scalar, scalarReader } from '@siltlake/core/internal'

export type Batches = Iterable<Batch> | AsyncIterable<Batch>

const PIECE_LENGTH = 2 ** 16

/** Each row as text, in pieces of bounded size. `format` must not keep the array that it is given. */
export async function* encodeRows(
  batches: Batches,
  format: (row: readonly Scalar[]) => string,
): AsyncGenerator<Uint8Array> {
  for await (const { length, columns } of batches) {
    const readers = columns.map(scalarReader)
    const scalars = readers.map((): Scalar => null)
    let text = ''
    for (let row = 0; row < length; row++) {
      for (let at = 0; at < readers.length; at++) scalars[at] = readers[at](row)
      text += format(scalars)
      if (text.length < PIECE_LENGTH && row < length - 1) continue
      yield encodeUtf8(text)
      text = ''
    }
  }
}
