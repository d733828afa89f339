import { Spool } from '@siltlake/compute/internal'
import type { StructType } from '@siltlake/core/internal'
import type { BatchOutput } from '../stream.ts'

/** Makes a batch's rows in a spool, which can be read again and again, and closes it if that fails. */
export async function spooledOutput<State>(
  schema: StructType,
  fill: (output: Spool) => Promise<Pick<BatchOutput<State>, 'state' | 'lateRows' | 'inSnapshot'>>,
): Promise<BatchOutput<State>> {
  const output = new Spool(schema)
  try {
    return { ...(await fill(output)), schema, batches: () => output.batches(), close: () => output.close() }
  } catch (error) {
    await output.close()
    throw error
  }
}

/** Runs work that opens things as it goes, and closes them all after it. */
export async function closing<Result>(
  work: (own: <Item extends { close(): Promise<void> }>(item: Item) => Item) => Promise<Result>,
): Promise<Result> {
  const opened: { close(): Promise<void> }[] = []
  try {
    return await work((item) => (opened.push(item), item))
  } finally {
    await Promise.all(opened.map((item) => item.close()))
  }
}
