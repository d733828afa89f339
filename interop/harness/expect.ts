import { inspect } from 'node:util'
import type { Row } from 'siltlake'
import { expect } from 'vitest'
import { deltaRs, type Engine, type Query, siltlake, spark } from './engines.ts'

export type Reader = Pick<Engine, 'name' | 'read'>

export interface ReadOptions extends Query {
  /** By default, all three engines. */
  readonly readers?: readonly Reader[]
}

const EVERY_READER: readonly Reader[] = [spark, siltlake, deltaRs]

/** For tables with a feature that delta-rs cannot read. */
export const WITHOUT_DELTA_RS: readonly Reader[] = [spark, siltlake]

/** Each engine reads these rows, in any order but exactly: -0 is not 0, and 1.0 is not 1.00. */
export async function expectRows(table: string, rows: Row[], options: ReadOptions = {}): Promise<void> {
  const { readers = EVERY_READER, ...query } = options
  for (const reader of readers) expectUnordered(await reader.read(table, query), rows, `${reader.name}'s rows`)
}

/** The other engines read exactly what Spark reads, which this returns. */
export async function expectSameRows(table: string, options: ReadOptions = {}): Promise<Row[]> {
  const { readers = EVERY_READER, ...query } = options
  const rows = await spark.read(table, query)
  await expectRows(table, rows, { ...query, readers: readers.filter((reader) => reader !== spark) })
  return rows
}

export function expectUnordered(actual: Row[], expected: Row[], what?: string): void {
  expect(sorted(actual), what).toStrictEqual(sorted(expected))
}

function sorted(rows: Row[]): Row[] {
  const keyed = rows.map((row) => ({ row, key: inspect(row, { depth: null, sorted: true, breakLength: Infinity }) }))
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ row }) => row)
}
