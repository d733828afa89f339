import { writeLog } from '../inputs/log.js'
import { serveOnS3 } from '../inputs/s3.js'
import { scaled } from '../inputs/scale.js'
import openLog from './open-log.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  ...openLog,
  description: 'list the files of a checkpoint and 99 later commits on S3, with 20 ms added to each request',
  engines: [
    { name: 'Siltlake', target: 1 },
    { name: 'delta-rs', peer: 'list_files', baseline: true },
  ],
  async prepare({ folder, scale, tables }) {
    const checkpointed = scaled(200, scale)
    writeLog(folder, checkpointed, 100)
    await tables.call('checkpoint', folder)
    writeLog(folder, checkpointed + scaled(99, scale), 100)
    return { table: folder }
  },
  serve: serveOnS3,
}
