// Deletion vectors in the portable Roaring format: https://github.com/RoaringBitmap/RoaringFormatSpec
// In memory they are plain bitmaps with a bit for each row of the file, which mask and unite with no conversion.
import {
  type Bitmap,
  bitmapBytes,
  concatBytes,
  copyBits,
  countBits,
  getBit,
  setBit,
  setPositions,
  viewOf,
} from '@siltlake/core/internal'

const PORTABLE_MAGIC = 1681511377
/** An older layout: a count, then each 32-bit bitmap after its size. */
const SIZED_MAGIC = 1681511376
const COOKIE_WITHOUT_RUNS = 12346
const COOKIE_WITH_RUNS = 12347
const BLOCK_ROWS = 65_536
const BLOCK_BYTES = BLOCK_ROWS / 8
const LARGEST_ARRAY = 4096
const LEAST_BLOCKS_WITH_OFFSETS = 4

/** The deleted rows of a file that has `rows` rows. Throws a plain error on malformed bytes. */
export function decodeRoaring(bytes: Uint8Array, rows: number): Bitmap {
  const view = viewOf(bytes)
  const deleted = new Uint8Array(bitmapBytes(rows))
  const portable = view.getUint32(0, true) === PORTABLE_MAGIC
  const little = portable || view.getUint32(0, true) === SIZED_MAGIC
  if (!little && view.getUint32(0) !== SIZED_MAGIC) throw new Error('its magic number is unknown')
  const buckets = view.getUint32(4, little)
  for (let bucket = 0, at = portable ? 12 : 8; bucket < buckets; bucket++) {
    const firstRow = (portable ? view.getUint32(at, true) : bucket) * 2 ** 32
    at = decodeBucket(bytes, at + 4, firstRow, deleted, rows)
  }
  return deleted
}

/** Sets the bits of one 32-bit bitmap, and returns where it ends. */
function decodeBucket(bytes: Uint8Array, start: number, firstRow: number, deleted: Bitmap, rows: number): number {
  const view = viewOf(bytes)
  let at = start
  const short = (): number => view.getUint16((at += 2) - 2, true)
  const within = (row: number): number => {
    if (row >= rows) throw new Error(`it deletes row ${row} of a file that has ${rows}`)
    return row
  }
  const [cookie, more] = [short(), short()]
  const hasRuns = cookie === COOKIE_WITH_RUNS
  if (!hasRuns && cookie !== COOKIE_WITHOUT_RUNS) throw new Error('it is not a Roaring bitmap')
  const blocks = hasRuns ? more + 1 : short() + short() * BLOCK_ROWS
  const runFlags = bytes.subarray(at, (at += hasRuns ? bitmapBytes(blocks) : 0))
  const headers = at
  at += blocks * (hasRuns && blocks < LEAST_BLOCKS_WITH_OFFSETS ? 4 : 8)
  for (let block = 0, lastBase = -1; block < blocks; block++) {
    const base = firstRow + view.getUint16(headers + block * 4, true) * BLOCK_ROWS
    const count = view.getUint16(headers + block * 4 + 2, true) + 1
    if (base <= lastBase) throw new Error('its blocks are out of order')
    lastBase = base
    if (hasRuns && getBit(runFlags, block)) {
      for (let runs = short(), end = -1; runs > 0; runs--) {
        const [first, extra] = [base + short(), short()]
        if (first <= end) throw new Error('its runs overlap')
        end = within(first + extra)
        copyBits(null, extra + 1, deleted, first)
      }
    } else if (count <= LARGEST_ARRAY) {
      for (let i = 0; i < count; i++) setBit(deleted, within(base + short()))
    } else {
      const bits = bytes.subarray(at, (at += BLOCK_BYTES))
      const length = Math.min(BLOCK_ROWS, rows - within(base))
      if (bits.length < BLOCK_BYTES || countBits(bits, length) !== count)
        throw new Error('a block does not fit the file')
      copyBits(bits, length, deleted, base)
    }
  }
  return at
}

interface Block {
  readonly key: number
  readonly count: number
  readonly runs: boolean
  readonly body: Uint8Array
}

export function encodeRoaring(deleted: Bitmap, rows: number): Uint8Array {
  const blocks: Block[] = []
  for (let key = 0; key * BLOCK_ROWS < rows; key++) {
    const positions = setPositions(deleted.subarray(key * BLOCK_BYTES), Math.min(BLOCK_ROWS, rows - key * BLOCK_ROWS))
    if (positions.length > 0) blocks.push({ key, count: positions.length, ...encodeBlock(positions) })
  }
  const hasRuns = blocks.some(({ runs }) => runs)
  const flags = new Uint8Array(hasRuns ? bitmapBytes(blocks.length) : 0)
  blocks.forEach(({ runs }, index) => runs && setBit(flags, index))
  const head = concatBytes([
    hasRuns
      ? littleEndian(2, [COOKIE_WITH_RUNS, blocks.length - 1])
      : littleEndian(4, [COOKIE_WITHOUT_RUNS, blocks.length]),
    flags,
    littleEndian(
      2,
      blocks.flatMap(({ key, count }) => [key, count - 1]),
    ),
  ])
  const located = hasRuns && blocks.length < LEAST_BLOCKS_WITH_OFFSETS ? [] : blocks
  let at = head.length + located.length * 4
  const offsets = located.map(({ body }) => (at += body.length) - body.length)
  // One bucket, with key 0: the count of buckets takes two words.
  return concatBytes([
    littleEndian(4, [PORTABLE_MAGIC, 1, 0, 0]),
    head,
    littleEndian(4, offsets),
    ...blocks.map(({ body }) => body),
  ])
}

/** The smallest of a block's three forms. */
function encodeBlock(positions: Int32Array): Pick<Block, 'runs' | 'body'> {
  const runs: number[] = []
  for (let i = 0; i < positions.length; i++) {
    if (i > 0 && positions[i] === positions[i - 1] + 1) runs[runs.length - 1]++
    else runs.push(positions[i], 0)
  }
  if (2 + runs.length * 2 < Math.min(positions.length * 2, BLOCK_BYTES))
    return { runs: true, body: littleEndian(2, [runs.length / 2, ...runs]) }
  if (positions.length <= LARGEST_ARRAY) return { runs: false, body: littleEndian(2, positions) }
  const body = new Uint8Array(BLOCK_BYTES)
  for (const position of positions) setBit(body, position)
  return { runs: false, body }
}

function littleEndian(width: 2 | 4, values: ArrayLike<number>): Uint8Array {
  return new Uint8Array((width === 2 ? Uint16Array.from(values) : Uint32Array.from(values)).buffer)
}
