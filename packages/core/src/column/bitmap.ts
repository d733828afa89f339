/** One bit a row, lowest bit first, as in Arrow. */
export type Bitmap = Uint8Array

const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length)

export function bitmapBytes(length: number): number {
  return (length + 7) >>> 3
}

export function getBit(bits: Bitmap, index: number): boolean {
  return (bits[index >>> 3] & (1 << (index & 7))) !== 0
}

export function setBit(bits: Bitmap, index: number): void {
  bits[index >>> 3] |= 1 << (index & 7)
}

export function clearBit(bits: Bitmap, index: number): void {
  bits[index >>> 3] &= ~(1 << (index & 7))
}

export function fullBitmap(length: number): Bitmap {
  return new Uint8Array(bitmapBytes(length)).fill(0xff)
}

export function countBits(bits: Bitmap, length: number): number {
  const whole = length >>> 3
  let count = length & 7 ? ONES[bits[whole] & ((1 << (length & 7)) - 1)] : 0
  for (let i = 0; i < whole; i++) count += ONES[bits[i]]
  return count
}

/** Bits `start` to `end`, moved to bit 0. Shares the buffer when `start` is on a byte. */
export function sliceBits(bits: Bitmap, start: number, end: number): Bitmap {
  const first = start >>> 3
  const shift = start & 7
  const size = bitmapBytes(end - start)
  if (shift === 0) return bits.subarray(first, first + size)
  const sliced = new Uint8Array(size)
  for (let i = 0; i < size; i++) sliced[i] = (bits[first + i] >>> shift) | ((bits[first + i + 1] ?? 0) << (8 - shift))
  return sliced
}

/** Sets `length` bits of a zeroed `target` from bit `at`, as in `source`; a null source is all ones. */
export function copyBits(source: Bitmap | null, length: number, target: Bitmap, at: number): void {
  const first = at >>> 3
  const shift = at & 7
  for (let i = 0, left = length; left > 0; i++, left -= 8) {
    const byte = (source === null ? 0xff : source[i]) & (left >= 8 ? 0xff : (1 << left) - 1)
    target[first + i] |= byte << shift
    if (byte >>> (8 - shift)) target[first + i + 1] |= byte >>> (8 - shift)
  }
}

/** Bits set in both; null stands for all ones. */
export function andBits(a: Bitmap | null, b: Bitmap | null, length: number): Bitmap | null {
  if (a === null || b === null) return a ?? b
  const both = new Uint8Array(bitmapBytes(length))
  for (let i = 0; i < both.length; i++) both[i] = a[i] & b[i]
  return both
}

export function notBits(bits: Bitmap, length: number): Bitmap {
  const flipped = new Uint8Array(bitmapBytes(length))
  for (let i = 0; i < flipped.length; i++) flipped[i] = ~bits[i]
  return flipped
}

/** The positions of the set bits, in order. */
export function setPositions(bits: Bitmap, length: number): Int32Array {
  const positions = new Int32Array(countBits(bits, length))
  for (let i = 0, found = 0; found < positions.length; i++) {
    for (let byte = bits[i]; byte !== 0 && found < positions.length; byte &= byte - 1) {
      positions[found++] = (i << 3) + 31 - Math.clz32(byte & -byte)
    }
  }
  return positions
}
