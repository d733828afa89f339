import { DeltaError } from '@siltlake/core/internal'
import type { TableHandle } from '@siltlake/log/internal'
import { expiresTxns, txnSince } from '@siltlake/write/internal'
import type { Checkpoint } from '../checkpoint/checkpoint.ts'
import type { CheckpointRecord, Planned } from '../checkpoint/records.ts'
import { appIdOf } from './micro-batch.ts'
import type { Target } from './run.ts'

/** The table's `txn` says which batches it has. A deep clone has those of the moment at which it was made. */
export class TableTarget implements Target {
  readonly table: TableHandle
  readonly #signal: AbortSignal | undefined
  #written = -1

  constructor(table: TableHandle, signal: AbortSignal | undefined) {
    this.table = table
    this.#signal = signal
  }

  /** As of the last call of `missing`. */
  has(batchId: number): boolean {
    return batchId <= this.#written
  }

  async missing(record: CheckpointRecord, checkpoint: Checkpoint): Promise<Planned[]> {
    const written = (this.#written = await this.#lastWritten(record, checkpoint))
    if (written > record.batchId && written > ((await checkpoint.newest(record))?.batchId ?? -1))
      throw this.#mismatch(checkpoint, `it has batch ${written}, so the checkpoint is an old copy`)
    const missing: Planned[] = []
    for (let id = written + 1; id <= record.delivered; id++) {
      const planned = await checkpoint.planned(id)
      if (!planned)
        throw this.#mismatch(checkpoint, `it lacks the batches from ${id} on, which are too old to be given again`)
      if (planned.delivers) missing.push(planned)
    }
    return missing
  }

  async #lastWritten(record: CheckpointRecord, checkpoint: Checkpoint): Promise<number> {
    const [signal, appId] = [this.#signal, appIdOf(record)]
    const latest = await this.table.latest({ signal, fresh: true })
    const version = latest?.txnVersion(appId)
    if (version !== undefined) return Number(version)
    if (!latest || !expiresTxns(latest)) {
      if (record.delivered < 0) return record.delivered
      const fault = 'it has none of the batches that were written. For a new table, use a new checkpoint'
      throw this.#mismatch(checkpoint, fault)
    }
    const isOpen = record.stage === 'planned' && record.delivers
    const found = isOpen ? await txnSince(latest, appId, record.target, signal) : 'none'
    if (found !== 'unknown') return found === 'none' ? record.delivered : found
    const fault = `it no longer says whether batch ${record.batchId} committed. Check, and use a new checkpoint`
    throw this.#mismatch(checkpoint, fault)
  }

  #mismatch({ location: path }: Checkpoint, fault: string): DeltaError {
    const { location: table } = this.table
    const message = `${table} is out of step with the checkpoint ${path}: ${fault}`
    return new DeltaError('CHECKPOINT_MISMATCH', message, { table, path })
  }
}
