// Values of one width.
import { copyWords } from './memory'

/** Looks indices up in a dictionary of `size` values. */
export function gather(indices: usize, count: usize, dictionary: usize, size: usize, width: usize, to: usize): bool {
  if (width === 4) return gatherWords<u32>(indices, count, dictionary, size, to)
  if (width === 8) return gatherWords<u64>(indices, count, dictionary, size, to)
  for (const end = indices + (count << 2); indices < end; indices += 4, to += width) {
    const index = load<u32>(indices) as usize
    if (index >= size) return false
    inline.always(copyWords(to, dictionary + index * width, width))
  }
  return true
}

function gatherWords<T>(indices: usize, count: usize, dictionary: usize, size: usize, to: usize): bool {
  for (const end = indices + (count << 2); indices < end; indices += 4, to += sizeof<T>()) {
    const index = load<u32>(indices) as usize
    if (index >= size) return false
    store<T>(to, load<T>(dictionary + index * sizeof<T>()))
  }
  return true
}

/** Undoes BYTE_STREAM_SPLIT. */
export function joinStreams(from: usize, count: usize, width: usize, to: usize): void {
  for (let i: usize = 0; i < count; i++) {
    for (let stream: usize = 0, at = from + i; stream < width; stream++, at += count) store<u8>(to++, load<u8>(at))
  }
}

/** Gives each value its slot, with zeros where there is a null. */
export function spread(from: usize, width: usize, levels: usize, count: usize, slot: u32, full: u32, to: usize): void {
  if (width === 1) spreadWords<u8>(from, levels, count, slot, full, to)
  else if (width === 4) spreadWords<u32>(from, levels, count, slot, full, to)
  else if (width === 8) spreadWords<u64>(from, levels, count, slot, full, to)
  else {
    for (const end = levels + count; levels < end; levels++) {
      const level = load<u8>(levels) as u32
      if (level === full) {
        inline.always(copyWords(to, from, width))
        from += width
      } else if (level >= slot) memory.fill(to, 0, width)
      if (level >= slot) to += width
    }
  }
}

function spreadWords<T>(from: usize, levels: usize, count: usize, slot: u32, full: u32, to: usize): void {
  for (const end = levels + count; levels < end; levels++) {
    const level = load<u8>(levels) as u32
    const present = (level === full) as usize
    store<T>(to, (load<T>(from) as u64) & (0 - (present as u64)))
    from += present * sizeof<T>()
    to += ((level >= slot) as usize) * sizeof<T>()
  }
}

/** Gives each byte array's end its slot. A null ends where the value before it does, the first at `start`. */
export function spreadEnds(
  from: usize,
  start: u32,
  levels: usize,
  count: usize,
  slot: u32,
  full: u32,
  to: usize,
): void {
  for (const end = levels + count; levels < end; levels++) {
    const level = load<u8>(levels) as u32
    start = select<u32>(load<u32>(from), start, level === full)
    store<u32>(to, start)
    from += ((level === full) as usize) << 2
    to += ((level >= slot) as usize) << 2
  }
}
