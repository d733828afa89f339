import { type Batch, BATCHES, type BatchSource, sliceBatch, type StructType } from '@siltlake/core/internal'
import type { SqlResult } from '@siltlake/sql'

/** A result's rows, to be taken a few at a time. */
export class Rows {
  readonly schema: StructType
  readonly #batches: Iterator<Batch> | AsyncIterator<Batch>
  #rest: Batch | undefined

  constructor(schema: StructType, batches: Iterable<Batch> | AsyncIterable<Batch>) {
    this.schema = schema
    this.#batches = Symbol.asyncIterator in batches ? batches[Symbol.asyncIterator]() : batches[Symbol.iterator]()
  }

  static async of(result: SqlResult): Promise<Rows> {
    const { schema, batches } = await (result as SqlResult & BatchSource)[BATCHES]()
    return new Rows(schema, batches)
  }

  async hasMore(): Promise<boolean> {
    while (!this.#rest?.length) {
      const next = await this.#batches.next()
      if (next.done) return false
      this.#rest = next.value
    }
    return true
  }

  async *take(count: number): AsyncGenerator<Batch> {
    while (count > 0 && (await this.hasMore())) {
      const batch = this.#rest as Batch
      this.#rest = batch.length > count ? sliceBatch(batch, count, batch.length) : undefined
      yield this.#rest ? sliceBatch(batch, 0, count) : batch
      count -= batch.length
    }
  }
}
