/** `damage` breaks reads of the newest version in some engine; `warning` costs speed or history; `info` costs space. */
export type Severity = 'damage' | 'warning' | 'info'

/** What was found. Codes are stable; messages are not. */
export type FindingCode =
  | 'CHECKSUM_MISMATCH'
  | 'DAMAGED_VECTORS'
  | 'DELETED_ROWS'
  | 'LOG_GAP'
  | 'LONG_LOG'
  | 'MISSING_DATA_FILES'
  | 'MISSING_VECTOR_FILES'
  | 'NOT_CHECKED'
  | 'POOR_CLUSTERING'
  | 'SMALL_FILES'
  | 'STALE_CHECKPOINT_HINT'
  | 'UNREADABLE_CHECKPOINT'
  | 'UNREADABLE_CHECKSUM'
  | 'UNREADABLE_COMMITS'
  | 'UNREADABLE_COMPACTIONS'
  | 'UNREADABLE_TABLE'
  | 'UNUSED_FILES'
  | 'WRONG_SIZE_DATA_FILES'
  | 'WRONG_SIZE_VECTOR_FILES'

/** The numbers and names behind a finding's message. */
export interface FindingFacts {
  /** How many files, versions or rows it is about. */
  readonly count?: number
  /** The first hundred files, as paths or URLs. */
  readonly paths?: readonly string[]
  /** The first version that it is about. */
  readonly version?: number
  readonly bytes?: number
  /** A part of the table, from 0 to 1. */
  readonly share?: number
}

export interface Finding {
  readonly code: FindingCode
  readonly severity: Severity
  readonly message: string
  readonly facts: FindingFacts
  /** The `silt` command that mends it, quoted for a POSIX shell. Absent when none does. */
  readonly command?: string
  /** What to do, in words, when no command mends it. */
  readonly advice?: string
}

/** The live files of at least `from` and under `to` bytes. */
export interface SizeBucket {
  readonly from: number
  /** Absent on the last bucket. */
  readonly to?: number
  readonly numFiles: number
  readonly bytes: number
}

export interface ClusteringSummary {
  /** The share of the table's bytes that is clustered by its present columns. */
  readonly clusteredShare: number
  /** For each column, the share of the files that a search for one value cannot skip. Lower is better. */
  readonly columns: readonly { readonly name: string; readonly readShare: number }[]
}

export interface TableSummary {
  readonly numFiles: number
  readonly sizeInBytes: number
  /** Without the deleted ones. Absent if the log does not count the rows of every file. */
  readonly numRows?: number
  /** Rows that deletion vectors hide, and files still hold. */
  readonly numDeletedRows: number
  readonly targetFileSize: number
  readonly fileSizes: readonly SizeBucket[]
  /** Absent unless the table has clustering columns. */
  readonly clustering?: ClusteringSummary
}

export interface DoctorReport {
  readonly location: string
  /** The newest version in the log; absent if it has none. */
  readonly version?: number
  /** Whether any finding is `damage`. */
  readonly damaged: boolean
  /** The most severe first. */
  readonly findings: readonly Finding[]
  /** Absent when the table's files cannot be listed. */
  readonly summary?: TableSummary
}
