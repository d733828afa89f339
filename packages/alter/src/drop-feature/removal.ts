import { mapOrdered } from '@siltlake/compute/internal'
import { DeltaError, type OperationOptions, type Warning } from '@siltlake/core/internal'
import {
  type AddFile,
  begin,
  type ChangeResult,
  conflict,
  type DomainMetadata,
  findFeature,
  type InternalCommit,
  neededFeatures,
  ofKind,
  type StringMap,
  type TableHandle,
  type TableSnapshot,
  type TableTransaction,
  type Winner,
} from '@siltlake/log/internal'

/** How one feature leaves a table. */
export interface Removal {
  /** Takes what depends on the feature out of the newest version, in commits that are each valid alone. */
  cleanUp?(): Promise<void>
  /** Whether a version's definition still depends on the feature, other than by the property that turns it on. */
  inUse?(snapshot: TableSnapshot): boolean | Promise<boolean>
  /** Whether a file still depends on it. */
  inFile?(file: AddFile, snapshot: TableSnapshot): boolean | Promise<boolean>
  /** Properties that go in the same commit as the feature. */
  readonly properties?: readonly string[]
  /** Which metadata domains belong to the feature. */
  ownsDomain?(domain: string): boolean
}

const FILES_AT_ONCE = 16

/** One call of `dropFeature`, and what its commits have come to so far. */
export class Run {
  readonly table: TableHandle
  readonly feature: string
  readonly options: OperationOptions
  readonly warnings: Warning[] = []
  numFilesRewritten = 0

  constructor(table: TableHandle, feature: string, { signal, onProgress }: OperationOptions) {
    this.table = table
    this.feature = feature
    this.options = { signal, onProgress }
  }

  latest(): Promise<TableSnapshot> {
    return this.table.requireLatest({ signal: this.options.signal, fresh: true })
  }

  begin(): Promise<TableTransaction> {
    return begin(this.table, this.options)
  }

  async commit(txn: TableTransaction, commit: InternalCommit): Promise<void> {
    this.warnings.push(...(await txn.commit(commit)).warnings)
  }

  noteRewrite({ warnings, metrics }: ChangeResult<{ readonly numRemovedFiles: number }>): void {
    this.numFilesRewritten += metrics.numRemovedFiles
    this.warnings.push(...warnings)
  }

  /** Whether the table's schema or properties ask for the feature. */
  isTurnedOn(snapshot: TableSnapshot): boolean {
    return neededFeatures(snapshot).some((name) => findFeature(name)?.name === this.feature)
  }

  /** Sets and removes properties, so that no writer leaves new traces. Makes no commit if they are so already. */
  async turnOff(properties: StringMap, unset: readonly string[] = []): Promise<void> {
    const txn = await this.begin()
    txn.updateMetadata({ internalProperties: properties, unset: [...Object.keys(properties), ...unset] })
    if (txn.definitionActions().length === 0) return
    const commit =
      Object.keys(properties).length > 0
        ? { operation: 'SET TBLPROPERTIES', parameters: { properties } }
        : { operation: 'UNSET TBLPROPERTIES', parameters: { properties: unset, ifExists: true } }
    await this.commit(txn, { ...commit, exactTotals: true })
  }

  refuse(reason: string): never {
    const { feature, table } = this
    throw new DeltaError('FEATURE_IN_USE', `Cannot drop ${feature}: ${reason}`, { table: table.location, feature })
  }

  /** The error for a feature that was cleaned up, and is in use all the same. */
  cameBack(version: number): DeltaError {
    const { feature, table } = this
    const message = `Version ${version} of ${table.location}, committed meanwhile, uses ${feature} again. The table keeps the feature; stop whatever uses it, then drop it again`
    return new DeltaError('FEATURE_IN_USE', message, { table: table.location, feature, version, retryable: true })
  }

  /**
   * Fails if a file of the transaction's version depends on the feature. Gives the same check for the commits that win
   * against it, which must also leave the table's definition alone: turning a feature on is otherwise no conflict.
   */
  async guard(txn: TableTransaction, removal: Removal): Promise<(winner: Winner) => Promise<void>> {
    const snapshot = txn.requireSnapshot()
    const checkFiles = async (files: Iterable<AddFile> | AsyncIterable<AddFile>, version: number): Promise<void> => {
      if (!removal.inFile) return
      const test = async (file: AddFile): Promise<boolean | undefined> => removal.inFile?.(file, snapshot)
      for await (const found of mapOrdered(files, test, { concurrency: FILES_AT_ONCE })) {
        if (found) throw this.cameBack(version)
      }
    }
    await checkFiles(snapshot.files({ signal: this.options.signal }), snapshot.version)
    return async ({ version, actions }) => {
      if (ofKind(actions, 'metaData').length > 0)
        throw conflict('METADATA_CHANGED', this.table.location, version, "changed the table's schema or properties")
      if (ofKind(actions, 'domainMetadata').some(({ domain, removed }) => !removed && removal.ownsDomain?.(domain)))
        throw this.cameBack(version)
      await checkFiles(ofKind(actions, 'add'), version)
    }
  }
}

/** The actions that remove a version's metadata domains, or some of them. */
export function domainRemovals({ state }: TableSnapshot, owns: (domain: string) => boolean): DomainMetadata[] {
  return [...state.domains.values()].filter(({ domain }) => owns(domain)).map((kept) => ({ ...kept, removed: true }))
}
