import { quote } from '@siltlake/core/internal'
import { refusal, unsupported } from '../errors.ts'

interface Mark {
  /** Empty for the start of the block. */
  readonly name: string
  readonly writes: number
  readonly undoes: number
}

const MOST_SAVEPOINTS = 1000

/**
 * A block from BEGIN to COMMIT. Each write in it commits by itself, so this keeps count of them, and a ROLLBACK that
 * would have to undo one fails.
 */
export class Transaction {
  readOnly: boolean
  writes = 0
  readonly #marks: Mark[] = [{ name: '', writes: 0, undoes: 0 }]
  /** What puts back each setting that the block changed. */
  readonly #undoes: { readonly isLocal: boolean; readonly undo: () => void }[] = []

  constructor(readOnly: boolean) {
    this.readOnly = readOnly
  }

  noteSetting(isLocal: boolean, undo: () => void): void {
    this.#undoes.push({ isLocal, undo })
  }

  save(name: string): void {
    if (this.#marks.length > MOST_SAVEPOINTS)
      throw refusal('LIMIT_EXCEEDED', '54000', `A transaction has at most ${MOST_SAVEPOINTS} savepoints`)
    this.#marks.push({ name, writes: this.writes, undoes: this.#undoes.length })
  }

  release(name: string): void {
    this.#marks.length = this.#find(name)
  }

  commit(): void {
    for (const { isLocal, undo } of this.#undoes.toReversed()) if (isLocal) undo()
  }

  /** To a savepoint, or else to the start. */
  rollBack(name?: string): void {
    const at = name === undefined ? 0 : this.#find(name)
    const mark = this.#marks[at]
    this.#marks.length = at + 1
    for (const { undo } of this.#undoes.splice(mark.undoes).reverse()) undo()
    if (this.writes > mark.writes) throw unsupported(`ROLLBACK undid nothing: ${committed(this.writes - mark.writes)}`)
  }

  #find(name: string): number {
    const at = this.#marks.findLastIndex((mark) => mark.name === name)
    if (at > 0) return at
    throw refusal('INVALID_ARGUMENT', '3B001', `There is no savepoint ${quote(name)}`)
  }
}

export function committed(writes: number): string {
  const count = writes === 1 ? '1 write has' : `${writes} writes have`
  return `each statement commits as it runs, and ${count} been committed. RESTORE brings back an earlier version`
}
