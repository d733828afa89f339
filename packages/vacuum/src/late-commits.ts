import { DeltaError } from '@siltlake/core/internal'
import { checkSameTable, checkWritable, ofKind, type TableSnapshot, winnersUpTo } from '@siltlake/log/internal'
import { keysOf, looseName } from './names.ts'
import { tableRetention } from './retention.ts'

/** Follows the commits that land after a plan was made. One of them, a RESTORE say, may bring an old file back. */
export class LateCommits {
  #seen: TableSnapshot
  readonly #names = new Set<string>()

  constructor(planned: TableSnapshot) {
    this.#seen = planned
  }

  get version(): number {
    return this.#seen.version
  }

  mayNeed(path: string): boolean {
    return this.#names.size > 0 && this.#names.has(looseName(path))
  }

  /** Fails if the table has changed in a way that voids the plan. */
  async catchUp(signal?: AbortSignal): Promise<void> {
    const before = this.#seen
    const { table, location } = before
    const latest = await table.requireLatest({ signal, fresh: true })
    checkSameTable(before, latest)
    checkWritable(latest.protocol, location)
    if (tableRetention(latest).millis > tableRetention(before).millis) {
      const message = `The retention of ${location} was raised meanwhile, so VACUUM has stopped. Run it again`
      throw new DeltaError('METADATA_CHANGED', message, { table: location, version: latest.version, retryable: true })
    }
    for await (const { actions } of winnersUpTo(latest, before.version + 1, signal)) {
      for (const action of [...ofKind(actions, 'add'), ...ofKind(actions, 'cdc')])
        for (const key of keysOf(table.root, action)) this.#names.add(looseName(key))
    }
    this.#seen = latest
  }
}
