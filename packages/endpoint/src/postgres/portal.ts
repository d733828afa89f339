import { field, type StructType, structType } from '@siltlake/core/internal'
import type { Job } from '../job.ts'
import { Rows } from '../rows.ts'
import type { Prepared } from './prepared.ts'

/** What a statement gave. */
export interface Answer {
  /** For CommandComplete. The count of rows follows it, if there are rows. */
  readonly tag: string
  readonly rows?: Rows
  /** The rows of a BINARY cursor. */
  readonly isBinary?: boolean
  /** Throws if the rows may no longer be read. */
  confirm?(signal: AbortSignal): Promise<void>
  close?(): Promise<void>
}

/** A statement with its values: one that a client has bound, or a cursor. It runs at most once. */
export class Portal {
  readonly prepared: Prepared
  readonly params: readonly unknown[]
  readonly formats: readonly number[]
  readonly startedAt: number = performance.now()
  /** It outlasts its transaction. */
  isHeld = false
  /** Its query is open, and waits to be asked for a page of rows. */
  isSuspended = false
  /** What the client has been told of its columns, if it has asked. */
  described: Prepared['described']
  answer: Answer | undefined
  job: Job | undefined

  constructor(prepared: Prepared, params: readonly unknown[] = [], formats: readonly number[] = []) {
    this.prepared = prepared
    this.params = params
    this.formats = formats
    this.described = prepared.described
  }

  /** Frees what it holds. It has no more rows after this. */
  async finish(): Promise<void> {
    const { answer, job } = this
    this.answer = answer && { tag: answer.tag, rows: answer.rows && new Rows(answer.rows.schema, []) }
    this.job = undefined
    try {
      await answer?.close?.()
    } finally {
      job?.end()
    }
  }
}

export function textColumns(names: readonly string[]): StructType {
  return structType(names.map((name) => field(name, { kind: 'string' })))
}
