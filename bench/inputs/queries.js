import { createRequire } from 'node:module'
import { join } from 'node:path'
import { sqlSession } from '@siltlake/sql'
import { deleteRows, deltaTable, write } from 'siltlake'
import { eventBatches, usualEvents } from './events.js'

/**
 * A workload that runs one query of `events`, whose results are whole numbers. Both tables have lost the same 1% of their
 * rows, one through deletion vectors, and DuckDB alone reads the Parquet files of the other.
 *
 * @param {string} description
 * @param {(events: string, rows: number) => string} query
 * @returns {import('../harness/types.js').Workload}
 */
export function queryWorkload(description, query) {
  return {
    description,
    engines: [
      { name: 'Siltlake', params: { form: 'plain' }, target: 1.2 },
      { name: 'Siltlake, deletion vectors', params: { form: 'vectors' }, target: 2 },
      { name: 'DuckDB', params: { form: 'bare' }, baseline: true },
    ],
    async prepare({ folder, scale }) {
      const { rows, batchRows } = usualEvents(scale)
      for (const form of ['plain', 'vectors']) {
        const table = deltaTable(join(folder, form), { config: { 'spark.sql.files.maxRecordsPerFile': batchRows } })
        const properties = { 'delta.enableDeletionVectors': String(form === 'vectors') }
        await write(table, eventBatches({ rows, batchRows }), { properties })
        await deleteRows(table, { where: 'user_id < 10000' })
      }
      const files = []
      for await (const { path } of (await deltaTable(join(folder, 'plain')).snapshot()).files())
        files.push(join(folder, 'plain', path))
      return { folder, rows, files }
    },
    async load({ folder, rows, files, form }) {
      if (form === 'bare') return onDuckDb(query(`read_parquet(['${files.join("', '")}'])`, rows))
      const session = await sqlSession({ workspace: join(folder, 'workspace') })
      const text = query(`delta.\`${join(folder, form)}\``, rows)
      return async () => (await (await session.execute(text)).toArray()).map((row) => Object.values(row).map(String))
    },
    outcome: (value) => ({ value }),
  }
}

/** @param {string} text */
async function onDuckDb(text) {
  const duck = createRequire(import.meta.resolve('@siltlake/sql'))('@duckdb/node-bindings')
  const connection = await duck.connect(await duck.open())
  return async () => {
    const result = await duck.query(connection, text)
    const chunk = await duck.fetch_chunk(result)
    const length = duck.data_chunk_get_size(chunk)
    const columns = Array.from({ length: duck.column_count(result) }, (_, index) =>
      Buffer.from(duck.vector_get_data(duck.data_chunk_get_vector(chunk, index), 8 * length)),
    )
    return Array.from({ length }, (_, row) => columns.map((bytes) => String(bytes.readBigInt64LE(8 * row))))
  }
}
