import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { checkpoint } from 'siltlake'
import { fileName, filesOutcome, listFiles, ROWS_PER_FILE, writeLog } from '../inputs/log.js'
import { scaled, streamingLimit } from '../inputs/scale.js'

const ADDS_PER_COMMIT = 1000
const FILES_KEPT = 100

/** @type {import('../harness/types.js').Workload} */
export default {
  description: 'open a table of very many files, and prune it to 100 by their statistics',
  engines: [
    { name: 'Siltlake, from JSON commits', params: { form: 'commits' } },
    { name: 'Siltlake, from a checkpoint', params: { form: 'checkpoint' } },
  ],
  once: true,
  memoryLimit: streamingLimit,
  async prepare({ folder, scale }) {
    const commits = scaled(1000, scale)
    writeLog(join(folder, 'commits'), commits, ADDS_PER_COMMIT)
    cpSync(join(folder, 'commits'), join(folder, 'checkpoint'), { recursive: true })
    await checkpoint(join(folder, 'checkpoint'))
    const first = (commits * ADDS_PER_COMMIT) / 2
    const where = `id >= ${first * ROWS_PER_FILE} AND id < ${(first + FILES_KEPT) * ROWS_PER_FILE}`
    const kept = Array.from({ length: FILES_KEPT }, (_, i) => fileName(first + i))
    return { folder, where, expected: filesOutcome(kept).value }
  },
  load: ({ folder, form, where }) => listFiles({ table: join(folder, form), where }),
  outcome: filesOutcome,
}
