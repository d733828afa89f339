let tables: Int32Array | undefined

/** Four tables of 256 entries, so that the loop takes four bytes a step. */
function makeTables(): Int32Array {
  const made = new Int32Array(1024)
  for (let n = 0; n < 256; n++) {
    let crc = n
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1
    made[n] = crc
  }
  for (let n = 256; n < 1024; n++) made[n] = made[made[n - 256] & 0xff] ^ (made[n - 256] >>> 8)
  return made
}

/** The CRC-32 of zlib, unsigned. */
export function crc32(bytes: Uint8Array): number {
  const table = (tables ??= makeTables())
  let crc = -1
  let i = 0
  for (; i + 4 <= bytes.length; i += 4) {
    crc ^= bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24)
    crc =
      table[768 + (crc & 0xff)] ^
      table[512 + ((crc >>> 8) & 0xff)] ^
      table[256 + ((crc >>> 16) & 0xff)] ^
      table[crc >>> 24]
  }
  for (; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8)
  return ~crc >>> 0
}
