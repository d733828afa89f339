// Arrow input is read by its shape and never by its classes, so data from any copy or version of apache-arrow works.

export interface ArrowType {
  readonly typeId: number
  readonly children?: readonly ArrowField[] | null
  readonly bitWidth?: number
  readonly isSigned?: boolean
  readonly precision?: number
  readonly scale?: number
  readonly unit?: number
  readonly timezone?: string | null
  readonly byteWidth?: number
  readonly listSize?: number
  readonly dictionary?: ArrowType
  toString(): string
}

export interface ArrowField {
  readonly name: string
  readonly type: ArrowType
  readonly nullable: boolean
  readonly metadata?: ReadonlyMap<string, string>
}

export interface ArrowData {
  readonly type: ArrowType
  readonly length: number
  /** Applies to bitmaps alone: slicing has already moved the other buffers. */
  readonly offset: number
  readonly nullCount: number
  readonly nullBitmap?: Uint8Array
  readonly values: ArrayBufferView
  readonly valueOffsets: Int32Array | BigInt64Array
  readonly children: readonly ArrowData[]
  readonly dictionary?: { readonly data: readonly ArrowData[] }
  readonly variadicBuffers?: readonly Uint8Array[]
  slice?(offset: number, length: number): ArrowData
}

/** An Arrow `RecordBatch`, from any copy of apache-arrow. */
export interface ArrowBatchLike {
  readonly schema: { readonly fields: readonly unknown[] }
  readonly numRows: number
  readonly data: object
}

/** An Arrow `Table`, from any copy of apache-arrow. */
export interface ArrowTableLike {
  readonly schema: { readonly fields: readonly unknown[] }
  readonly batches: readonly ArrowBatchLike[]
}

/** The format's own type numbers; a dictionary is the JS library's. */
export const TYPE_ID = {
  dictionary: -1,
  null: 1,
  int: 2,
  float: 3,
  binary: 4,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  timestamp: 10,
  list: 12,
  struct: 13,
  fixedSizeBinary: 15,
  fixedSizeList: 16,
  map: 17,
  largeBinary: 19,
  largeUtf8: 20,
  largeList: 21,
  binaryView: 23,
  utf8View: 24,
} as const

export const EXTENSION_KEY = 'ARROW:extension:name'
export const VARIANT_EXTENSION = 'arrow.parquet.variant'

function isArrow(value: unknown): value is object {
  const candidate = value as Partial<ArrowBatchLike> & { getChildAt?: unknown }
  return typeof candidate?.getChildAt === 'function' && Array.isArray(candidate.schema?.fields)
}

export function isArrowTable(value: unknown): value is ArrowTableLike {
  return isArrow(value) && 'batches' in value
}

export function isArrowBatch(value: unknown): value is ArrowBatchLike {
  return isArrow(value) && !('batches' in value)
}
