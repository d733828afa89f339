import {
  allocateValues,
  type Batch,
  bytesOf,
  type Column,
  columnBytes,
  concatColumns,
  layoutOf,
  makeColumn,
  structType,
  takeColumn,
} from '@siltlake/core/internal'
import { type Arena, arenaLoader } from './kernels/arena.ts'

type Kernel = 'addToWords' | 'takeBytes' | 'takeFixed'

/** WebAssembly memory never shrinks, so a larger column is taken outside it. */
const MOST_BYTES = 2 ** 25
const NO_FIELDS = structType([])

const loadArena = arenaLoader<Kernel>(() => import('./kernels/binary.js'))

/**
 * For each list, its rows of some batches that lie end to end, in buffers of their own. A list names no row twice. For rows
 * that lie far apart this is several times as fast as joining the batches and taking from them.
 */
export async function takeEach(parts: readonly Batch[], lists: readonly Int32Array[]): Promise<Batch[]> {
  const arena = await loadArena()
  const { schema, columns } = parts[0]
  const taken = columns.map((_, index) =>
    takeColumns(
      arena,
      parts.map((part) => part.columns[index]),
      lists,
    ),
  )
  return lists.map(({ length }, index) => ({ schema, length, columns: taken.map((pieces) => pieces[index]) }))
}

function takeColumns(arena: Arena<Kernel>, parts: readonly Column[], lists: readonly Int32Array[]): Column[] {
  const { type } = parts[0]
  const layout = layoutOf(type)
  const isFlat = layout === 'fixed' || layout === 'bytes'
  if (!isFlat || parts.reduce((sum, part) => sum + columnBytes(part), 0) > MOST_BYTES) {
    const whole = concatColumns(parts)
    return lists.map((rows) => takeColumn(whole, rows))
  }
  const nulls = concatColumns(parts.map(({ length, validity }) => makeColumn(NO_FIELDS, length, { validity })))
  arena.clear()
  const rowsAt = arena.allocate(4 * nulls.length)
  const take = (layout === 'fixed' ? loadFixed : loadBytes)(arena, parts, nulls.length)
  return lists.map((rows) => {
    arena.bytes.set(bytesOf(rows), rowsAt)
    const validity = nulls.validity && takeColumn(nulls, rows).validity
    return makeColumn(type, rows.length, { ...take(rowsAt, rows.length), validity })
  })
}

type Take = (rows: number, count: number) => Partial<Pick<Column, 'values' | 'offsets'>>

function loadFixed(arena: Arena<Kernel>, parts: readonly Column[], length: number): Take {
  const { type } = parts[0]
  const width = allocateValues(type, 1).byteLength
  const [from] = arena.load(parts.map(({ values }) => bytesOf(values)))
  const to = arena.allocate(width * length)
  return (rows, count) => {
    arena.kernels.takeFixed(rows, count, from, width, to)
    const values = allocateValues(type, count)
    bytesOf(values).set(arena.bytes.subarray(to, to + values.byteLength))
    return { values }
  }
}

function loadBytes(arena: Arena<Kernel>, parts: readonly Column[], length: number): Take {
  const [from, end] = arena.load(parts.map(({ values }) => bytesOf(values)))
  const [offsets, toOffsets] = [arena.allocate(4 * length + 4), arena.allocate(4 * length + 4)]
  const to = arena.allocate(end - from)
  let [at, size] = [offsets, 0]
  for (const part of parts) {
    arena.bytes.set(bytesOf(part.offsets), at)
    arena.kernels.addToWords(at, part.length + 1, size)
    at += 4 * part.length
    size += part.values.length
  }
  return (rows, count) => ({
    values: arena.copy(to, arena.kernels.takeBytes(rows, count, offsets, from, toOffsets, to)),
    offsets: arena.words(toOffsets, count + 1).slice(),
  })
}
