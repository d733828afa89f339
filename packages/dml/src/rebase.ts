import { andBits, type Bitmap, countBits, type ErrorCode, hasCode, notBits } from '@siltlake/core/internal'
import {
  type Action,
  type AddFile,
  conflict,
  deletionVectorPath,
  type FileOverlap,
  isFileAction,
  numRecords,
  ofKind,
  readDeletionVector,
  type RemoveFile,
  type TableTransaction,
} from '@siltlake/log/internal'
import { type FileEdit, FileRewriter, union } from '@siltlake/write/internal'

/** The rows of a file that a change depends on: those that it takes out, and those that joined its source. */
export interface Claim extends FileEdit {
  readonly matched?: Bitmap
}

/** What a change would claim in these files. The same row must always get the same answer. */
export type ClaimFinder = (files: readonly AddFile[]) => Promise<readonly Claim[]>

export function changesRows({ rows }: Claim): boolean {
  return !rows || rows.hit.some(Boolean)
}

/** Carries a change that masks rows past commits that left its rows alone and added none that it would claim. */
export class Rebaser {
  readonly #txn: TableTransaction
  readonly #find: ClaimFinder
  /** By path key, as of the last winner. */
  readonly #claims = new Map<string, Claim>()

  constructor(txn: TableTransaction, claims: readonly Claim[], find: ClaimFinder) {
    this.#txn = txn
    this.#find = find
    for (const claim of claims) this.#claims.set(this.#keyOf(claim.file), claim)
  }

  async past(overlap: FileOverlap, actions: readonly Action[]): Promise<readonly Action[]> {
    const { winner } = overlap
    const removes = new Map(ofKind(winner.actions, 'remove').map((file) => [this.#keyOf(file), file]))
    const adds = new Map(ofKind(winner.actions, 'add').map((file) => [this.#keyOf(file), file]))
    await this.#checkAdded(overlap, removes)

    const outdated = [...removes.keys()].flatMap((key) => this.#claims.get(key) ?? [])
    const renewed: Claim[] = []
    const moved: Claim[] = []
    for (const claim of outdated) {
      const key = this.#keyOf(claim.file)
      const again = adds.get(key)
      if (again) renewed.push(await this.#masked(overlap, claim, again))
      else if (removes.get(key)?.dataChange) throw this.#lost(overlap, claim)
      else moved.push(claim)
      this.#claims.delete(key)
    }
    const rearranged = [...adds].flatMap(([key, file]) => (file.dataChange || removes.has(key) ? [] : [file]))
    const current = moved.length > 0 ? [...renewed, ...(await this.#follow(overlap, moved, rearranged))] : renewed
    for (const claim of current) this.#claims.set(this.#keyOf(claim.file), claim)
    return this.#replace(actions, outdated, current)
  }

  #keyOf({ path }: AddFile | RemoveFile): string {
    return this.#txn.table.root.pathKey(path)
  }

  #conflict(code: ErrorCode, { winner }: FileOverlap, what: string, { path }: AddFile): Error {
    return conflict(code, this.#txn.table.location, winner.version, `${what} (${path})`, { path })
  }

  #lost(overlap: FileOverlap, claim: Claim, verb = 'removed'): Error {
    const code = changesRows(claim) ? 'CONCURRENT_DELETE_DELETE' : 'CONCURRENT_DELETE_READ'
    return this.#conflict(code, overlap, `${verb} rows that this operation matched`, claim.file)
  }

  /** Looks at a winner's files, which count as read from then on, so that a later winner's change to them is seen. */
  async #inspect(overlap: FileOverlap, files: readonly AddFile[]): Promise<readonly Claim[]> {
    if (files.length === 0) return []
    for (const file of files) this.#txn.readPaths.add(this.#keyOf(file))
    try {
      return await this.#find(files)
    } catch (error) {
      // These rows would have made the change fail; a new attempt will say so if they are still there.
      throw hasCode(error, 'EVALUATION_FAILED') || hasCode(error, 'AMBIGUOUS_MATCH') ? overlap.error : error
    }
  }

  async #checkAdded(overlap: FileOverlap, removes: ReadonlyMap<string, RemoveFile>): Promise<void> {
    const suspects: AddFile[] = []
    for (const file of overlap.added) {
      const before = removes.get(this.#keyOf(file))
      if (before ? await this.#revives(before, file) : file.dataChange) suspects.push(file)
    }
    const [found] = await this.#inspect(overlap, suspects)
    if (found) throw this.#conflict('CONCURRENT_APPEND', overlap, 'added rows that this operation matches', found.file)
  }

  /** Whether a file comes back with a row that was deleted, as RESTORE can make it. */
  async #revives(before: RemoveFile, after: AddFile): Promise<boolean> {
    if (!before.deletionVector) return false
    const total = numRecords(after)
    if (total === undefined) return true
    const [was, is] = await Promise.all([this.#deleted(before, total), this.#deleted(after, total)])
    return !is || intersect(was as Bitmap, notBits(is, total), total)
  }

  async #deleted({ deletionVector }: AddFile | RemoveFile, total: number): Promise<Bitmap | null> {
    const { table, options } = this.#txn
    return deletionVector ? readDeletionVector(table.root, deletionVector, total, options.signal) : null
  }

  /** The claim on a file that has come back with another deletion vector. */
  async #masked(overlap: FileOverlap, claim: Claim, file: AddFile): Promise<Claim> {
    const { rows, matched = null } = claim
    if (!rows) throw this.#lost(overlap, claim)
    const deleted = await this.#deleted(file, rows.total)
    if (deleted && intersect(deleted, union(rows.hit, matched), rows.total)) throw this.#lost(overlap, claim)
    return { ...claim, file, rows: { ...rows, deleted } }
  }

  /**
   * Finds claimed rows again after a compaction. Its files hold every one of them, so equal counts mean the same rows;
   * more would be rows of a forgiven append, which cannot be told from the others.
   */
  async #follow(overlap: FileOverlap, moved: readonly Claim[], files: readonly AddFile[]): Promise<readonly Claim[]> {
    const candidates = new Set(this.#txn.readFilters.flatMap((filter) => filter(files)))
    const found = await this.#inspect(overlap, [...candidates])
    if (claimedRows(found) === claimedRows(moved)) return found
    throw this.#lost(overlap, moved[0], 'moved')
  }

  /** Swaps the actions for outdated claims for those of the current ones. New rows and change files stay right. */
  async #replace(actions: readonly Action[], outdated: Claim[], current: Claim[]): Promise<readonly Action[]> {
    if (!outdated.some(changesRows)) return actions
    const { root } = this.#txn.table
    // It only masks, so it writes no file that has a size to aim at.
    const rewriter = new FileRewriter(this.#txn, { targetBytes: Infinity })
    await rewriter.remove(current.filter(changesRows))
    const { masked, removed } = await rewriter.finish()
    const gone = new Set(outdated.map(({ file }) => this.#keyOf(file)))
    const kept = actions.filter((action) => !(isFileAction(action) && gone.has(this.#keyOf(action))))

    const vectorFiles = (some: readonly Action[]): string[] =>
      ofKind(some, 'add').flatMap(({ deletionVector: vector }) => (vector && deletionVectorPath(root, vector)) ?? [])
    const used = new Set(vectorFiles(kept))
    for (const path of new Set(vectorFiles(actions))) if (!used.has(path)) await root.store.delete(path).catch(() => {})
    return [...kept, ...masked, ...removed]
  }
}

function intersect(a: Bitmap, b: Bitmap, length: number): boolean {
  return countBits(andBits(a, b, length) as Bitmap, length) > 0
}

/** NaN, which equals nothing, when a file's statistics do not say. */
function claimedRows(claims: readonly Claim[]): number {
  const count = ({ file, rows, matched }: Claim): number =>
    rows
      ? countBits(union(rows.hit, matched ?? null), rows.total)
      : (numRecords(file) ?? NaN) - (file.deletionVector?.cardinality ?? 0)
  return claims.reduce((sum, claim) => sum + count(claim), 0)
}
