import { formatSize } from '@siltlake/config/internal'
import { DeltaError, types } from '@siltlake/core'
import { cacheStatus, clearCache } from '@siltlake/log'
import { Argument } from 'commander'
import type { CommandDefinition } from '../context.ts'
import { printRecord } from '../output/records.ts'

const STATUS = {
  enabled: types.boolean,
  directory: types.string,
  problem: types.string,
  entries: types.long,
  bytes: types.long,
  maxBytes: types.long,
  hits: types.long,
  hitBytes: types.long,
  decodedHits: types.long,
  misses: types.long,
  missBytes: types.long,
  evictions: types.long,
}

export default {
  examples: ['silt cache', 'silt cache clear', 'silt cache --conf silt.cache.directory=/mnt/fast'],

  declare: (command) =>
    command.addArgument(new Argument('[action]', 'what to do').choices(['status', 'clear']).default('status')),

  async run(context, [action]) {
    const options = { config: context.session }
    if (action === 'clear') await clearCache(options)
    const status = await cacheStatus(options)
    if (!status)
      throw new DeltaError('INVALID_CONFIG', 'This user has no home, and so no disk cache. Set silt.cache.directory')
    await printRecord(context, STATUS, status, {
      Cache: status.problem ? `not used: ${status.problem}` : status.enabled ? 'on' : 'off',
      Folder: status.directory,
      Size: `${formatSize(status.bytes)} of ${formatSize(status.maxBytes)}`,
      Entries: status.entries,
      Hits: `${status.hits} (${formatSize(status.hitBytes)}), ${status.decodedHits} of them decoded`,
      Misses: `${status.misses} (${formatSize(status.missBytes)})`,
      Evictions: status.evictions,
    })
  },
} satisfies CommandDefinition<['status' | 'clear']>
