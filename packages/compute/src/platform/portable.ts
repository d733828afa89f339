import { DeltaError } from '@siltlake/core/internal'
import type { Platform } from './types.ts'

export const platform: Platform = {
  threadCount: () => 0,
  totalMemory: () => Infinity,
  hasModule: () => false,
  startThread() {
    throw new DeltaError('WORKER_FAILED', 'Worker threads need Node')
  },
  openScratchFile() {
    const message = 'The operation needs more memory than silt.memory.limit allows, and there is no disk to spill to'
    return Promise.reject(new DeltaError('LIMIT_EXCEEDED', message, { key: 'silt.memory.limit' }))
  },
}
