import { DeltaError, encodeUtf8, type StructType } from '@siltlake/core/internal'
import type { RowGroupBytes } from './encode-row-group.ts'
import { encodeFooter, type PlacedRowGroup } from './footer.ts'
import { schemaTree, type SchemaTree } from './schema-tree.ts'

/**
 * Spark takes dates before 1582 and timestamps before 1900 as they stand only in a file that names Spark 3.0 or later.
 * With no version it goes by a setting, which may refuse or shift them.
 */
const DEFAULT_KEY_VALUES = { 'org.apache.spark.version': '4.0.0' }
const HEADER = 'PAR1'

/** Places row groups in a file and does no I/O: write `header()`, what each `add` returns, and then `footer()`. */
export class ParquetLayout {
  readonly #tree: SchemaTree
  readonly #keyValues: Readonly<Record<string, string>>
  readonly #groups: PlacedRowGroup[] = []
  #dataEnd = HEADER.length
  #footerSize = 0

  constructor(schema: StructType, options: { keyValues?: Readonly<Record<string, string>> } = {}) {
    this.#tree = schemaTree(schema)
    this.#keyValues = { ...DEFAULT_KEY_VALUES, ...options.keyValues }
  }

  /** The bytes of the header and the row groups so far; after `footer()`, of the whole file. */
  get size(): number {
    return this.#dataEnd + this.#footerSize
  }

  /** Whether a row group is of this file's schema. */
  takes({ signature }: Pick<RowGroupBytes, 'signature'>): boolean {
    return signature === this.#tree.signature
  }

  get rowGroups(): number {
    return this.#groups.length
  }

  header(): Uint8Array {
    return encodeUtf8(HEADER)
  }

  /** A group with no rows adds nothing, as some readers fail on one. */
  add({ numRows, parts, byteLength, chunks, signature }: RowGroupBytes): Uint8Array[] {
    if (signature !== this.#tree.signature) {
      const message = `A row group of (${signature}) cannot go into a file of (${this.#tree.signature})`
      throw new DeltaError('SCHEMA_MISMATCH', message)
    }
    if (numRows === 0) return []
    this.#groups.push({ offset: this.#dataEnd, numRows, chunks })
    this.#dataEnd += byteLength
    return parts
  }

  footer(): Uint8Array {
    const footer = encodeFooter(this.#tree.fields, this.#groups, this.#keyValues)
    this.#footerSize = footer.length
    return footer
  }
}
