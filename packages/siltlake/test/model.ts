// Random histories of a table, each step also applied to a plain array of rows.
import { readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import * as silt from 'siltlake'

export interface Item {
  id: bigint
  p: string | null
  n: number | null
  s: { t: string | null } | null
}

export interface Shape {
  seed: number
  vectors: boolean
  partitioned: boolean
  mapping: 'none' | 'name' | 'id'
  rowTracking: boolean
}

export interface Version {
  step: string
  rows: Item[]
}

/** A step gives the rows that it should leave, or nothing if it only rearranges them. */
type Step = (context: Context) => Promise<Item[] | void>

interface Context {
  table: silt.DeltaTable
  shape: Shape
  rows: Item[]
  versions: Version[]
  below: (bound: number) => number
  /** New rows, whose ids differ from each other but not from the table's. */
  items: () => Item[]
  condition: () => { sql: string; holds: (row: Item) => boolean }
}

const PARTITIONS = ['a', 'b c', 'd/%', null]

const STEPS: Record<string, Step> = {
  async append({ table, rows, items }) {
    const added = items()
    await silt.write(table, added)
    return [...rows, ...added]
  },
  async replaceWhere({ table, rows, items, condition }) {
    const { sql, holds } = condition()
    const added = items().filter(holds)
    await silt.write(table, added, { replaceWhere: sql })
    return [...rows.filter((row) => !holds(row)), ...added]
  },
  async delete({ table, rows, condition }) {
    const { sql, holds } = condition()
    await silt.deleteRows(table, { where: sql })
    return rows.filter((row) => !holds(row))
  },
  async update({ table, rows, condition }) {
    const { sql, holds } = condition()
    await silt.update(table, { where: sql, set: { n: 'n + 1', p: "CASE WHEN id % 2 = 0 THEN 'a' ELSE p END" } })
    return rows.map((row) =>
      holds(row) ? { ...row, n: row.n === null ? null : row.n + 1, p: row.id % 2n === 0n ? 'a' : row.p } : row,
    )
  },
  async merge({ table, rows, items, below }) {
    const [source, stale, deletesStale] = [items(), below(10), below(2) === 0]
    await silt.merge(table, source, {
      on: 't.id = s.id',
      whenMatched: [
        { where: 's.n IS NULL', delete: true },
        { where: 's.n > t.n', update: '*' },
        { update: { n: 's.n' } },
      ],
      whenNotMatched: [{ where: 's.p IS NOT NULL', insert: '*' }],
      whenNotMatchedBySource: [
        deletesStale ? { where: 't.n = :stale', delete: true } : { where: 't.n = :stale', update: { n: 'NULL' } },
      ],
      params: { stale },
    })
    const merged = rows.flatMap((row) => {
      const match = source.find(({ id }) => id === row.id)
      if (!match) return row.n !== stale ? [row] : deletesStale ? [] : [{ ...row, n: null }]
      return match.n === null ? [] : row.n !== null && match.n > row.n ? [match] : [{ ...row, n: match.n }]
    })
    return [...merged, ...source.filter(({ id, p }) => p !== null && !rows.some((row) => row.id === id))]
  },
  async upsert({ table, rows, items }) {
    const source = items()
    await silt.upsert(table, source, { key: ['id'] })
    const updated = rows.map((row) => source.find(({ id }) => id === row.id) ?? row)
    return [...updated, ...source.filter(({ id }) => !rows.some((row) => row.id === id))]
  },
  async overwrite({ table, rows, items, shape }) {
    const added = items()
    await silt.write(table, added, { mode: 'overwrite', partitionOverwriteMode: 'dynamic' })
    return [...rows.filter(({ p }) => shape.partitioned && !added.some((row) => row.p === p)), ...added]
  },
  async restore({ table, versions, below }) {
    const version = 1 + below(versions.length - 2)
    await silt.restore(table, { version })
    return versions[version].rows
  },
  async revert({ table, rows, versions, items, condition }) {
    const [{ sql, holds }, later] = [condition(), items()]
    const { version, committed } = await silt.deleteRows(table, { where: sql })
    const left = rows.filter((row) => !holds(row))
    if (committed) versions.push({ step: 'delete', rows: left })
    await silt.write(table, later)
    if (!committed) return [...rows, ...later]
    versions.push({ step: 'append', rows: [...left, ...later] })
    await silt.revert(table, { version })
    return [...rows, ...later]
  },
  compact: ({ table }) => silt.optimize(table).then(() => {}),
  zOrder: ({ table }) => silt.optimize(table, { zOrderBy: ['n', 'id'] }).then(() => {}),
  purge: ({ table }) => silt.reorg(table).then(() => {}),
  checkpoint: ({ table }) => silt.checkpoint(table).then(() => {}),
  async vacuum({ table, below }) {
    // Old data files are kept by the log alone. Change files go by their age, so they stay young.
    const longAgo = new Date(Date.now() - 90 * 86_400_000)
    for (const name of readdirSync(table.location, { recursive: true, encoding: 'utf8' })) {
      if (!name.startsWith('_')) utimesSync(join(table.location, name), longAgo, longAgo)
    }
    await silt.vacuum(table, { lite: below(3) === 0 })
  },
}

export const MAINTENANCE = ['compact', 'zOrder', 'purge', 'checkpoint', 'vacuum']
const CHANGES = ['append', 'replaceWhere', 'delete', 'update', 'merge', 'upsert']
const DECK = [...CHANGES, ...CHANGES, ...MAINTENANCE, 'overwrite', 'restore', 'revert']

/** Every kind of step, in a seeded order, `rounds` times. Gives the rows that each version should have. */
export async function randomHistory(folder: string, shape: Shape, rounds = 1): Promise<Version[]> {
  let state = shape.seed
  const below = (bound: number) =>
    Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound)
  const orNull = <T>(value: T) => (below(6) === 0 ? null : value)
  const items = () =>
    [...new Set(Array.from({ length: 6 + below(14) }, () => below(60)))].map((id) => ({
      id: BigInt(id),
      p: PARTITIONS[below(4)],
      n: orNull(below(10)),
      s: orNull({ t: orNull(`t${below(100)}`) }),
    }))
  const condition = () => {
    const [k, p] = [below(10), PARTITIONS[below(3)]]
    return [
      { sql: `n = ${k}`, holds: (row: Item) => row.n === k },
      { sql: `id % 10 = ${k} OR s IS NULL`, holds: (row: Item) => Number(row.id) % 10 === k || row.s === null },
      { sql: `p = '${p}'`, holds: (row: Item) => row.p === p },
      {
        sql: `p != '${p}' AND NOT (n < ${k})`,
        holds: (row: Item) => row.p !== null && row.p !== p && row.n !== null && row.n >= k,
      },
    ][below(4)]
  }

  const table = silt.deltaTable(folder, { schema: 'id BIGINT NOT NULL, p STRING, n INT, s STRUCT<t: STRING>' })
  await silt.write(table, [], {
    partitionBy: shape.partitioned ? ['p'] : [],
    properties: {
      'delta.enableChangeDataFeed': true,
      'delta.enableDeletionVectors': shape.vectors,
      'delta.enableRowTracking': shape.rowTracking,
      'delta.columnMapping.mode': shape.mapping,
    },
  })
  const versions: Version[] = [{ step: 'create', rows: [] }]
  const steps = ['append', 'append', 'append']
  for (let round = 0; round < rounds; round++) {
    for (const deck = [...DECK]; deck.length > 0;) steps.push(...deck.splice(below(deck.length), 1))
  }
  for (const step of steps) {
    const before = versions.at(-1)!.rows
    const rows = (await STEPS[step]({ table, shape, rows: before, versions, below, items, condition })) ?? before
    const { version } = await table.snapshot()
    if (version < versions.length && canonical(rows).join() !== canonical(before).join())
      throw new Error(`${step} made no commit`)
    while (versions.length <= version) versions.push({ step, rows })
  }
  return versions
}

/** Rows in a form that compares whatever their order. */
export function canonical(rows: readonly any[]): string[] {
  return rows.map(({ id, p, n, s }) => JSON.stringify([String(id), p, n, s])).sort()
}

/** The rows of each version, rebuilt from the change feed alone. */
export function replay(feed: readonly any[], versions: number): string[][] {
  const rows: string[] = []
  return Array.from({ length: versions }, (_, version) => {
    const changes = feed.filter((change) => Number(change._commit_version) === version)
    const ofTypes = (...types: string[]) => canonical(changes.filter((change) => types.includes(change._change_type)))
    for (const row of ofTypes('delete', 'update_preimage')) {
      if (!rows.includes(row)) throw new Error(`The feed of version ${version} removes ${row}, which is not there`)
      rows.splice(rows.indexOf(row), 1)
    }
    rows.push(...ofTypes('insert', 'update_postimage'))
    return rows.toSorted()
  })
}
