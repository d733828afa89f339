// What the routes under /api/v1/console answer with. apps/console compiles against these types.
import type { ConfigEntry } from '@siltlake/config'
import type { DoctorReport } from '@siltlake/doctor'

export type { Finding } from '@siltlake/doctor'

export interface ListedObject {
  readonly name: string
  readonly kind: 'table' | 'view'
  readonly owner?: string
}

export interface ListedSchema {
  readonly name: string
  readonly comment?: string
  readonly objects: readonly ListedObject[]
}

export interface Listing {
  readonly schemas: readonly ListedSchema[]
}

/** A column, or a field of a struct, which follows its parent. */
export interface ColumnFacts {
  readonly path: readonly string[]
  /** The path as SQL writes it. */
  readonly name: string
  readonly type: string
  readonly nullable: boolean
  readonly comment?: string
  readonly role?: 'partition' | 'clustering'
  /** Its default, generation or identity clause. */
  readonly rule?: string
  /** Whether the log can hold a file's least and greatest value of it. */
  readonly hasBounds: boolean
}

interface CommonFacts {
  readonly owner?: string
  readonly comment?: string
  readonly columns: readonly ColumnFacts[]
  readonly properties: readonly Omit<ConfigEntry, 'kind'>[]
}

export interface TableFacts extends CommonFacts {
  readonly kind: 'table'
  readonly version: number
  readonly newestVersion: number
  readonly committedAt?: string
  /** For admins only. */
  readonly location?: string
  readonly numFiles: number
  readonly sizeInBytes: number
  readonly targetFileSize: { readonly bytes: number; readonly reason: string }
  readonly minReaderVersion: number
  readonly minWriterVersion: number
  readonly features: readonly string[]
}

export interface ViewFacts extends CommonFacts {
  readonly kind: 'view'
  readonly text: string
}

export interface Bound {
  readonly text: string
  /** Its place on an axis. A string has none, nor has a number that is not finite. */
  readonly at?: number
}

/** A bound that the log lacks is absent. */
export interface ValueRange {
  readonly min?: Bound
  readonly max?: Bound
  readonly onlyNulls: boolean
}

export interface FileFacts {
  /** For admins only. */
  readonly path?: string
  readonly size: number
  /** Without the deleted ones. */
  readonly numRows?: number
  readonly numDeletedRows: number
  /** One for each column that was asked for. */
  readonly ranges: readonly ValueRange[]
}

export interface RangedColumn {
  readonly name: string
  /** The share of the files that a search for one value cannot skip. Absent if this version lacks the column. */
  readonly readShare?: number
}

export interface FileSurvey {
  readonly version: number
  readonly numFiles: number
  readonly sizeInBytes: number
  /** Absent if the log does not count the rows of every file. */
  readonly numRows?: number
  /** Element n counts the files of at least 2^n and under 2^(n+1) bytes. */
  readonly sizeCounts: readonly number[]
  readonly columns: readonly RangedColumn[]
  /** All the files, or an even sample of a large table's. */
  readonly files: readonly FileFacts[]
}

export type Health = Omit<DoctorReport, 'location'>

export interface Completions {
  /** The end of the text before the cursor, which each candidate would replace. */
  readonly word: string
  readonly candidates: readonly string[]
}
