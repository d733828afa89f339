import { types } from '@siltlake/core'
import { checkpoint } from '@siltlake/log'
import type { CommandDefinition } from '../context.ts'
import { addTable } from '../flags.ts'
import { printRecords } from '../output/records.ts'

const RESULT = { version: types.long, written: types.boolean, deletedLogFiles: types.long }

export default {
  examples: ['silt checkpoint ./orders'],

  declare: addTable,

  async run(context, [location]) {
    await printRecords(context, RESULT, [await checkpoint(context.table(location), context.operation)])
  },
} satisfies CommandDefinition<[string]>
