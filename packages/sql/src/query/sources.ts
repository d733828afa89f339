import { formatSize } from '@siltlake/config/internal'
import { type Batch, throwIfAborted } from '@siltlake/core/internal'
import { restated } from './analyze/plan.ts'
import type { Emitter, Source } from './emit/emitter.ts'
import type { Pins } from './tables/local-file.ts'
import { readTable } from './tables/read-table.ts'
import { stage } from './tables/staging.ts'

/** Makes ready what the emitted SQL reads. Gives the WITH clause that defines it, and a line about each table. */
export async function prepareSources(
  out: Emitter,
  pins: Pins,
  dryRun: boolean,
): Promise<{ prefix: string; reads: string[] }> {
  const definitions: string[] = []
  const reads: string[] = []
  for (const [name, source] of [...out.sources].toReversed()) {
    throwIfAborted(pins.signal)
    const sql =
      'scan' in source ? await scanSql(source, out, pins, dryRun, reads) : await rowsSql(source, out, pins, dryRun)
    definitions.push(`${name} AS NOT MATERIALIZED (${sql})`)
  }
  return { prefix: definitions.length > 0 ? `WITH ${definitions.join(', ')} ` : '', reads }
}

async function scanSql(
  { scan: { name, snapshot, definitions, metadata }, hints }: Extract<Source, { scan: unknown }>,
  out: Emitter,
  pins: Pins,
  dryRun: boolean,
  reads: string[],
): Promise<string> {
  const select = [...definitions].flatMap(([id, expr]) => (out.used.has(id) ? [{ name: id, expr }] : []))
  const demand = {
    select,
    filters: restated(hints.filters, definitions),
    limit: hints.limit,
    metadata: metadata && out.used.has(metadata.id) ? metadata : undefined,
  }
  const { sql, files, cache } = await readTable(snapshot, demand, {
    ...pins,
    dryRun,
    bind: (type, value) => out.bind(type, value),
  })
  const staged = files.staged > 0 ? `, ${files.staged} of them through a temporary file` : ''
  const cached = cache
    ? `; the disk cache has ${formatSize(cache.hitBytes)} and lacks ${formatSize(cache.missBytes)}`
    : ''
  reads.push(`${name}, version ${snapshot.version}: reads ${files.read} of ${files.total} files${staged}${cached}`)
  return sql
}

function rowsSql(
  { columns, batches }: Exclude<Source, { scan: unknown }>,
  out: Emitter,
  pins: Pins,
  dryRun: boolean,
): Promise<string> {
  const isUsed = (_: unknown, at: number): boolean => out.used.has(columns[at].id)
  async function* narrowed(): AsyncGenerator<Batch> {
    for await (const batch of batches()) yield { ...batch, columns: batch.columns.filter(isUsed) }
  }
  return stage(columns.filter(isUsed), dryRun ? [] : narrowed(), pins)
}
