import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describeTable, scan } from 'siltlake'
import { ROOT } from '../harness/processes.js'
import { scaled } from '../inputs/scale.js'

const MOST_FILES = 59
const SILT = join(ROOT, 'apps/cli/dist/main.js')

/** @type {import('../harness/types.js').Workload} */
export default {
  description: `appends with auto compaction on, each from a new process, which must leave at most ${MOST_FILES} files`,
  engines: [{ name: 'silt write' }],
  once: true,
  async prepare({ scale }) {
    const appends = scaled(500, scale)
    return { appends, expected: { rows: appends, distinct: appends, fewFiles: true } }
  },
  load:
    ({ appends }) =>
    async (folder) => {
      const flags = ['--input-format', 'jsonl', '--property', 'delta.autoOptimize.autoCompact=true']
      for (let id = 0; id < appends; id++) {
        execFileSync(process.execPath, [SILT, 'write', folder, '-', ...flags], { input: `{"id":${id}}` })
      }
    },
  async outcome(_, folder) {
    const ids = (await scan(folder).toArray()).map(({ id }) => id)
    const { numFiles } = await describeTable(folder)
    return { value: { rows: ids.length, distinct: new Set(ids).size, fewFiles: numFiles <= MOST_FILES } }
  },
}
