type TypedArray = ArrayBufferView & { readonly constructor: new (source: ArrayBufferView) => ArrayBufferView }

const LARGEST_POOL = 65_536

/** A message and the buffers that move with it. */
export interface Packed {
  readonly value: unknown
  readonly transfer: ArrayBuffer[]
}

/**
 * Readies plain data for another thread. With `move`, its buffers leave this thread. Without, each typed array is copied
 * at its own size, as structured cloning would copy the whole buffer behind a view. Shared buffers stay shared.
 */
export function pack(value: unknown, move: boolean | readonly unknown[]): Packed {
  const transfer = new Set<ArrayBuffer>()

  function visit(item: unknown, inMovedPart: boolean): unknown {
    if (typeof item !== 'object' || item === null) return item
    const moving = inMovedPart || (Array.isArray(move) && move.includes(item))
    if (ArrayBuffer.isView(item)) {
      if (!(item.buffer instanceof ArrayBuffer)) return item
      // An empty array may be a shared constant, and a small view may lie in Node's pool of Buffers, which others use.
      const movable = moving && item.byteLength > 0 && !mayBePooled(item)
      const sent = movable
        ? item
        : item instanceof Uint8Array
          ? new Uint8Array(item)
          : new (item as TypedArray).constructor(item)
      transfer.add(sent.buffer as ArrayBuffer)
      return sent
    }
    if (!Array.isArray(item) && Object.getPrototypeOf(item) !== Object.prototype) return item
    // Only containers on the way to a buffer are copied.
    let copy: Record<string, unknown> | undefined
    for (const [key, member] of Object.entries(item)) {
      const visited = visit(member, moving)
      if (visited !== member && typeof member === 'object')
        (copy ??= (Array.isArray(item) ? [...item] : { ...item }) as Record<string, unknown>)[key] = visited
    }
    return copy ?? item
  }

  return { value: visit(value, move === true), transfer: [...transfer] }
}

function mayBePooled(view: ArrayBufferView): boolean {
  const isNodeBuffer = view instanceof Uint8Array && view.constructor !== Uint8Array
  return view.byteLength < view.buffer.byteLength && (isNodeBuffer || view.buffer.byteLength <= LARGEST_POOL)
}
