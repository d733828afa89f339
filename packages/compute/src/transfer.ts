type ArrayClass = new (buffer: ArrayBufferLike, offset: number, length: number) => ArrayBufferView
type TypedArray = ArrayBufferView & { readonly constructor: ArrayClass; readonly length: number }

/** Node's pool of Buffers is a little larger than it says. */
const LARGEST_POOL = 2 * Math.max(2 ** 15, globalThis.Buffer?.poolSize ?? 0)
/** Less than this is not worth staging, and more is not worth keeping memory for. */
const STAGED_BYTES = { least: 2 ** 18, most: 2 ** 26 }
const ALIGNMENT = 16

/** A message and the buffers that move with it. */
export interface Packed {
  readonly value: unknown
  readonly transfer: ArrayBuffer[]
  /** Holds the copies, and so is in use until the task has replied. */
  readonly staging?: SharedArrayBuffer
}

/**
 * Readies plain data for a worker. With `move`, its buffers leave this thread. Without, each typed array is copied at its
 * own size, as structured cloning would copy the whole buffer behind a view. Shared buffers stay shared.
 *
 * Large copies go into a buffer from `spare`, since fresh ones cost page faults, and a full garbage collection for every
 * few tasks.
 */
export function packInput(value: unknown, move: boolean | readonly unknown[], spare: SharedArrayBuffer[]): Packed {
  const transfer = new Set<ArrayBuffer>()
  const needsCopy = (view: ArrayBufferView, moving: boolean): boolean =>
    view.buffer instanceof ArrayBuffer && !(moving && canMove(view))
  let size = 0
  mapViews(value, move, (view, moving) => {
    if (needsCopy(view, moving)) size += aligned(view.byteLength)
    return view
  })
  const staging = size >= STAGED_BYTES.least && size <= STAGED_BYTES.most ? takeStaging(spare, size) : undefined
  let used = 0
  const sent = mapViews(value, move, (view, moving) => {
    if (!needsCopy(view, moving)) return leaving(view, transfer)
    if (!staging) return leaving(copyOf(view), transfer)
    const copy = copyOf(view, staging, used)
    used += aligned(view.byteLength)
    return copy
  })
  return { value: sent, transfer: [...transfer], staging }
}

/** Readies a task's result, whose buffers all move. What still lies in the input's staging buffer is copied out. */
export function packOutput(value: unknown, staging: SharedArrayBuffer | undefined): Packed {
  const transfer = new Set<ArrayBuffer>()
  const sent = mapViews(value, true, (view) => {
    const stays = view.buffer instanceof ArrayBuffer ? !canMove(view) : view.buffer === staging
    return leaving(stays ? copyOf(view) : view, transfer)
  })
  return { value: sent, transfer: [...transfer] }
}

/** Replaces each typed array. Only the containers on the way to a changed one are copied. */
function mapViews(
  value: unknown,
  move: boolean | readonly unknown[],
  replace: (view: ArrayBufferView, moving: boolean) => ArrayBufferView,
): unknown {
  function visit(item: unknown, inMovedPart: boolean): unknown {
    if (typeof item !== 'object' || item === null) return item
    const moving = inMovedPart || (Array.isArray(move) && move.includes(item))
    if (ArrayBuffer.isView(item)) return replace(item, moving)
    if (!Array.isArray(item) && Object.getPrototypeOf(item) !== Object.prototype) return item
    let copy: Record<string, unknown> | undefined
    for (const [key, member] of Object.entries(item)) {
      const visited = visit(member, moving)
      if (visited !== member && typeof member === 'object')
        (copy ??= (Array.isArray(item) ? [...item] : { ...item }) as Record<string, unknown>)[key] = visited
    }
    return copy ?? item
  }
  return visit(value, move === true)
}

function leaving(view: ArrayBufferView, transfer: Set<ArrayBuffer>): ArrayBufferView {
  if (view.buffer instanceof ArrayBuffer) transfer.add(view.buffer)
  return view
}

function copyOf(
  view: ArrayBufferView,
  target: ArrayBufferLike = new ArrayBuffer(view.byteLength),
  offset = 0,
): ArrayBufferView {
  if (view.byteLength > 0)
    new Uint8Array(target).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), offset)
  const Class = view instanceof Uint8Array ? Uint8Array : (view as TypedArray).constructor
  return new Class(target, offset, (view as Partial<TypedArray>).length ?? view.byteLength)
}

function takeStaging(spare: SharedArrayBuffer[], size: number): SharedArrayBuffer {
  const buffer = spare.pop()
  // Sizes double, because a shared buffer that is dropped does not hurry the garbage collector.
  return buffer && buffer.byteLength >= size ? buffer : new SharedArrayBuffer(2 ** Math.ceil(Math.log2(size)))
}

function aligned(size: number): number {
  return Math.ceil(size / ALIGNMENT) * ALIGNMENT
}

/** An empty array may be a shared constant, and a small view may lie in Node's pool of Buffers, which others use. */
function canMove(view: ArrayBufferView): boolean {
  const isNodeBuffer = view instanceof Uint8Array && view.constructor !== Uint8Array
  const mayBePooled =
    view.byteLength < view.buffer.byteLength && (isNodeBuffer || view.buffer.byteLength <= LARGEST_POOL)
  return view.byteLength > 0 && !mayBePooled
}
