type TypedArray = ArrayBufferView & { readonly constructor: new (source: ArrayBufferView) => ArrayBufferView }

/** A message and the buffers that move with it. */
export interface Packed {
  readonly value: unknown
  readonly transfer: ArrayBuffer[]
}

/**
 * Readies plain data for another thread. With `move`, its buffers leave this thread. Without, each typed array is copied
 * at its own size, as structured cloning would copy the whole buffer behind a view. Shared buffers stay shared.
 */
export function pack(value: unknown, move: boolean): Packed {
  const transfer = new Set<ArrayBuffer>()

  function visit(item: unknown): unknown {
    if (typeof item !== 'object' || item === null) return item
    if (ArrayBuffer.isView(item)) {
      if (!(item.buffer instanceof ArrayBuffer)) return item
      // An empty array may be a shared constant, and a small Node Buffer lies in a pool that others use.
      const movable = move && item.byteLength > 0 && !(isNodeBuffer(item) && item.byteLength < item.buffer.byteLength)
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
      const visited = visit(member)
      if (visited !== member && typeof member === 'object')
        (copy ??= Object.assign(Array.isArray(item) ? [] : {}, item) as Record<string, unknown>)[key] = visited
    }
    return copy ?? item
  }

  return { value: visit(value), transfer: [...transfer] }
}

function isNodeBuffer(view: ArrayBufferView): boolean {
  return view instanceof Uint8Array && view.constructor !== Uint8Array
}
