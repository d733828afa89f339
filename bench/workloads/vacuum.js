import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deltaTable, removalOf, vacuum, write } from 'siltlake'
import { fileName, filesOutcome } from '../inputs/log.js'
import { scaled } from '../inputs/scale.js'

const FILES_PER_PARTITION = 100

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'list a partitioned table in full, and delete the half of its files that is dead',
  engines: [
    { name: 'Siltlake', target: 0.9 },
    { name: 'delta-rs', peer: 'vacuum', baseline: true },
  ],
  copy: ({ table }) => table,
  async prepare({ folder, scale }) {
    const table = join(folder, 'table')
    await write(table, [], { schema: 'id bigint, part int', partitionBy: ['part'] })
    /** @type {import('siltlake').AddFile[]} */
    const files = []
    for (let part = 0; part < scaled(1000, scale); part++) {
      mkdirSync(join(table, `part=${part}`))
      for (let i = 0; i < FILES_PER_PARTITION; i++) {
        // VACUUM never opens a data file.
        const path = `part=${part}/${fileName(files.length)}`
        writeFileSync(join(table, path), '')
        files.push({
          kind: 'add',
          path,
          partitionValues: { part: `${part}` },
          size: 1,
          modificationTime: 1,
          dataChange: true,
        })
      }
    }
    const removes = files.filter((_, index) => index % 2).map((file) => removalOf(file))
    for (const [index, actions] of [files, removes].entries()) {
      const lines = actions.map(({ kind, ...action }) => `${JSON.stringify({ [kind]: action })}\n`)
      writeFileSync(join(table, '_delta_log', `${String(index + 1).padStart(20, '0')}.json`), lines.join(''))
    }
    return { table }
  },
  // A copy's files are new, so only a retention of zero lets any go.
  load: () => (folder) =>
    vacuum(deltaTable(folder, { config: { 'spark.databricks.delta.retentionDurationCheck.enabled': false } }), {
      retainHours: 0,
    }),
  outcome(_, folder) {
    const left = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
      /^part=.*\.parquet$/.test(path),
    )
    return filesOutcome(left)
  },
}
