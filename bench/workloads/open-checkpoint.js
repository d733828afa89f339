import openLog from './open-log.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  ...openLog,
  description: 'list the files of open-log from a checkpoint that delta-rs wrote',
  engines: [
    { name: 'Siltlake', target: 0.9 },
    { name: 'delta-rs', peer: 'list_files', baseline: true },
  ],
  async prepare(context) {
    const params = await openLog.prepare(context)
    await context.tables.call('checkpoint', params.table)
    return params
  },
}
