import { types } from '@siltlake/core'
import { syncIceberg } from '@siltlake/iceberg'
import type { CommandDefinition } from '../context.ts'
import { addTable } from '../flags.ts'
import { printRecords } from '../output/records.ts'

const RESULT = {
  version: types.long,
  formatVersion: types.long,
  written: types.boolean,
  metadataLocation: types.string,
}

export default {
  examples: ['silt iceberg ./orders'],

  declare: addTable,

  async run(context, [location]) {
    const { warnings, ...result } = await syncIceberg(context.table(location), context.operation)
    context.terminal.warn(warnings)
    await printRecords(context, RESULT, [result])
  },
} satisfies CommandDefinition<[string]>
