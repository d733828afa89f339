export const QUOTE: u8 = 34
export const NEWLINE: u8 = 10
export const RETURN: u8 = 13
export const TRUE: u32 = 0x65757274
export const FALS: u32 = 0x736c6166

/** The first of three bytes at or after `at`. One of them must come. */
// @inline
export function findAny(at: usize, a: v128, b: v128, c: v128): usize {
  let found = 0
  for (; found === 0; at += 16) {
    const bytes = v128.load(at)
    found = i8x16.bitmask(v128.or(v128.or(i8x16.eq(bytes, a), i8x16.eq(bytes, b)), i8x16.eq(bytes, c)))
  }
  return at - 16 + ctz(found)
}

export function countLines(at: usize, end: usize): i32 {
  let count = 0
  for (; at + 16 <= end; at += 16) count += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(NEWLINE))))
  for (; at < end; at++) count += i32(load<u8>(at) === NEWLINE)
  return count
}

export function isAscii(at: usize, end: usize): bool {
  let all = i8x16.splat(0)
  for (; at + 16 <= end; at += 16) all = v128.or(all, v128.load(at))
  for (; at < end; at++) if (load<i8>(at) < 0) return false
  return i8x16.bitmask(all) === 0
}

/**
 * Sets a bit for each cell that is not null, and gives their number. With `quoted` 0 or 1, gives -1 unless every one is
 * without quotes or with them. Unless `keepsEmpty`, an empty cell becomes null.
 */
export function toValidity(cell: usize, stride: usize, rows: i32, bits: usize, quoted: i32, keepsEmpty: bool): i32 {
  let count = 0
  memory.fill(bits, 0, (rows + 7) >> 3)
  for (let row = 0; row < rows; row++, cell += stride) {
    const start = load<u32>(cell)
    if (start === 0) continue
    if (quoted >= 0 && i32(load<u8>(start - 1) === QUOTE) !== quoted) return -1
    if (!keepsEmpty && start === load<u32>(cell, 4)) {
      store<u32>(cell, 0)
      continue
    }
    setBit(bits, row)
    count++
  }
  return count
}

function setBit(bits: usize, index: i32): void {
  store<u8>(bits + (index >> 3), (load<u8>(bits + (index >> 3)) as i32) | (1 << (index & 7)))
}

/** Joins the cells' bytes and gives their total length. */
export function toStrings(cell: usize, stride: usize, rows: i32, bytes: usize, offsets: usize): usize {
  let total: usize = 0
  store<u32>(offsets, 0)
  for (let row = 0; row < rows; row++, cell += stride) {
    const start = load<u32>(cell) as usize
    const length: usize = start === 0 ? 0 : (load<u32>(cell, 4) as usize) - start
    for (let at: usize = 0; at < length; at += 16) v128.store(bytes + total + at, v128.load(start + at))
    total += length
    store<u32>(offsets + (row << 2), total, 4)
  }
  return total
}

/** False unless every cell is true or false, in any case. */
export function toBooleans(cell: usize, stride: usize, rows: i32, bits: usize): bool {
  memory.fill(bits, 0, (rows + 7) >> 3)
  for (let row = 0; row < rows; row++, cell += stride) {
    const start = load<u32>(cell)
    if (start === 0) continue
    const length = load<u32>(cell, 4) - start
    const word = load<u32>(start) | 0x20202020
    if (length === 4 && word === TRUE) setBit(bits, row)
    else if (length !== 5 || word !== FALS || (load<u8>(start, 4) | 0x20) !== 101) return false
  }
  return true
}
