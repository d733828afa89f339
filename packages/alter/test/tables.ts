import type { ConfigValues } from '@siltlake/config'
import { DeltaError, formatType } from '@siltlake/core/internal'
import { type DeltaTable, deltaTable, history } from '@siltlake/log'
import { scan } from '@siltlake/scan'
import { localStore } from '@siltlake/storage'
import { tempFolder } from '@siltlake/testkit'
import { write } from '@siltlake/write'

export const MAPPED = { 'delta.columnMapping.mode': 'name' }
export const WIDENING = { 'delta.enableTypeWidening': true }

export async function tableOf(
  schema: string,
  rows: object[],
  properties: ConfigValues = {},
  partitionBy?: string[],
): Promise<DeltaTable> {
  const table = deltaTable(tempFolder())
  await write(table, rows, { schema, properties, partitionBy })
  return table
}

export async function rowsOf(table: DeltaTable, where?: string) {
  const rows = await scan(table, { where, values: 'json' }).toArray()
  return rows.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1))
}

export async function shapeOf(table: DeltaTable) {
  return formatType((await table.snapshot()).schema)
}

export async function lastCommit(table: DeltaTable) {
  const [{ operation, operationParameters }] = await history(table, { limit: 1 })
  return { operation, ...operationParameters } as Record<string, string>
}

/** The code and message of the error that a change fails with. */
export async function refusal(change: Promise<unknown>) {
  const error = await change.catch((thrown: unknown) => thrown)
  if (!(error instanceof DeltaError)) throw new Error('Expected a DeltaError', { cause: error })
  return `${error.code}: ${error.message}`
}

/** A second handle, on which `rival` runs just before each attempt to write a commit, until it returns true. */
export function racing(table: DeltaTable, rival: (commit: string) => Promise<boolean>): DeltaTable {
  const storage = localStore(table.location)
  const create = storage.create!.bind(storage)
  let done = false
  storage.create = async (path, bytes, ...rest) => {
    if (!done && path.endsWith('.json')) done = await rival(new TextDecoder().decode(bytes as Uint8Array))
    return create(path, bytes, ...rest)
  }
  return deltaTable('', { storage })
}
