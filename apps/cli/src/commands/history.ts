import { types } from '@siltlake/core'
import { history } from '@siltlake/log'
import type { CommandDefinition } from '../context.ts'
import { addTable, wholeNumber } from '../flags.ts'
import { pairs, printRecords, TEXT_MAP } from '../output/records.ts'

const COMMIT = {
  version: types.long,
  timestamp: types.timestamp,
  operation: types.string,
  operationParameters: TEXT_MAP,
  operationMetrics: TEXT_MAP,
  readVersion: types.long,
  isolationLevel: types.string,
  isBlindAppend: types.boolean,
  userName: types.string,
  userMetadata: types.string,
  engineInfo: types.string,
}

export default {
  examples: ['silt history ./orders', 'silt history ./orders --limit 1 --format json'],

  declare: (command) => addTable(command).option('--limit <commits>', 'only this many of the newest', wholeNumber),

  async run(context, [location], { limit }) {
    const commits = await history(context.table(location), { limit, ...context.operation })
    await printRecords(context, COMMIT, commits, {
      version: (commit) => commit.version,
      timestamp: (commit) => commit.timestamp.toString(),
      operation: (commit) => commit.operation,
      'rows written': ({ operationMetrics: { numOutputRows } }) => numOutputRows && Number(numOutputRows),
      details: ({ operationParameters, userMetadata }) =>
        pairs({ ...operationParameters, ...(userMetadata && { userMetadata }) }).join(' '),
    })
  },
} satisfies CommandDefinition<[string], { readonly limit?: number }>
