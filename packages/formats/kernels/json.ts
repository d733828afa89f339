import { FALS, findAny, NEWLINE, QUOTE, RETURN, TRUE } from './text'

const BACKSLASH: u8 = 92
const COMMA: u8 = 44
const COLON: u8 = 58
const OPEN: u8 = 123
const CLOSE: u8 = 125
const NULL: u32 = 0x6c6c756e

/** Where the last string's bytes end, once it is unescaped. */
let stringEnd: usize = 0

/**
 * Splits lines that each hold one object, and gives their number, or -1 for any other text or any other key. `keys`
 * has a cell for each column's name, and the cells must be zeroed. A key with null leaves 1 as its cell's end. Numbers
 * and nested values are only found here, and checked by whatever converts them.
 */
export function splitJson(at: usize, end: usize, cells: usize, columns: i32, keys: usize): i32 {
  let rows = 0
  for (; at < end; at++) {
    at = skipSpace(at)
    if (load<u8>(at) === NEWLINE) continue
    if (load<u8>(at) !== OPEN) return -1
    let column = -1
    do {
      at = skipSpace(at + 1)
      if (load<u8>(at) !== QUOTE) return -1
      const key = at + 1
      at = readString(key)
      if (at === 0) return -1
      column = findKey(key, stringEnd - key, keys, columns, column + 1)
      at = skipSpace(at)
      const cell = cells + (column << 3)
      if (column < 0 || load<u8>(at) !== COLON || load<u32>(cell, 4) !== 0) return -1
      at = readValue(skipSpace(at + 1), cell)
      if (at === 0) return -1
      at = skipSpace(at)
    } while (load<u8>(at) === COMMA)
    if (load<u8>(at) !== CLOSE) return -1
    at = skipSpace(at + 1)
    if (load<u8>(at) !== NEWLINE) return -1
    cells += columns << 3
    rows++
  }
  return rows
}

// @inline
function skipSpace(at: usize): usize {
  for (let byte = load<u8>(at); byte <= 32 && (byte === 32 || byte === 9 || byte === RETURN);) byte = load<u8>(++at)
  return at
}

/** Records tend to repeat the order of their keys, so the search starts after the last one. */
// @inline
function findKey(key: usize, length: usize, keys: usize, columns: i32, column: i32): i32 {
  for (let tried = 0; tried < columns; tried++, column++) {
    if (column === columns) column = 0
    const name = load<u32>(keys + (column << 3)) as usize
    if ((load<u32>(keys + (column << 3), 4) as usize) - name !== length) continue
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(name), v128.load(key)))) as usize
    if (same >= length || sameLetters(name, key, length)) return column
  }
  return -1
}

function sameLetters(a: usize, b: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at++) {
    const one = load<u8>(a + at) as u32
    const other = load<u8>(b + at) as u32
    if (one !== other && ((one ^ other) !== 0x20 || (one | 0x20) - 97 > 25)) return false
  }
  return true
}

/** Fills a cell and gives the address after its value, or 0. */
// @inline
function readValue(at: usize, cell: usize): usize {
  const first = load<u8>(at)
  const word = load<u32>(at)
  store<u32>(cell, first === QUOTE ? at + 1 : word === NULL ? (0 as usize) : at)
  if (first === QUOTE) at = readString(at + 1)
  else if (first === 45 || (first as u32) - 48 < 10) at = numberEnd(at)
  else if (word === NULL || word === TRUE) at += 4
  else if (word === FALS && load<u8>(at, 4) === 101) at += 5
  else at = (first | 0x20) === OPEN ? skipNested(at) : 0
  store<u32>(cell, first === QUOTE ? stringEnd : word === NULL ? (1 as usize) : at, 4)
  return at
}

// @inline
function numberEnd(at: usize): usize {
  const stop = findAny(at, i8x16.splat(COMMA), i8x16.splat(CLOSE), i8x16.splat(NEWLINE))
  return load<u8>(stop - 1) === 32 ? stop - 1 : stop
}

function skipNested(at: usize): usize {
  let depth = 0
  let inString = false
  do {
    const byte = load<u8>(at++)
    if (byte === NEWLINE) return 0
    if (byte === QUOTE) inString = !inString
    else if (inString) at += usize(byte === BACKSLASH && load<u8>(at) !== NEWLINE)
    else depth += i32((byte | 0x20) === OPEN) - i32((byte | 0x20) === CLOSE)
  } while (depth > 0)
  return at
}

/** Gives the address after the closing quote, or 0. */
// @inline
function readString(at: usize): usize {
  let found = 0
  for (; found === 0; at += 16) {
    const bytes = v128.load(at)
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)))
    found = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(32))))
  }
  stringEnd = at - 16 + ctz(found)
  return load<u8>(stringEnd) === QUOTE ? stringEnd + 1 : unescape(stringEnd)
}

/** Works in place, as no escape is shorter than its UTF-8. */
function unescape(at: usize): usize {
  let to = at
  for (let byte = load<u8>(at++); byte !== QUOTE; byte = load<u8>(at++)) {
    if (byte < 32) return 0
    if (byte !== BACKSLASH) {
      store<u8>(to++, byte)
      continue
    }
    const letter = load<u8>(at++)
    let code = letter === 117 ? hex(at) : escaped(letter)
    if (letter === 117) at += 4
    if (code >> 10 === 0x36 && load<u16>(at) === 0x755c && hex(at + 2) >> 10 === 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (hex(at + 2) & 0x3ff)
      at += 6
    }
    if (code < 0 || code >> 11 === 0x1b) return 0
    to = writeUtf8(to, code)
  }
  stringEnd = to
  return at
}

function escaped(letter: u8): i32 {
  if (letter === QUOTE || letter === BACKSLASH || letter === 47) return letter
  return letter === 110 ? 10 : letter === 116 ? 9 : letter === 114 ? 13 : letter === 98 ? 8 : letter === 102 ? 12 : -1
}

function hex(at: usize): i32 {
  let code: u32 = 0
  for (const end = at + 4; at < end; at++) {
    const byte = load<u8>(at) as u32
    if (byte - 48 > 9 && (byte | 0x20) - 97 > 5) return -1
    code = (code << 4) | (byte <= 57 ? byte - 48 : (byte | 0x20) - 87)
  }
  return code
}

function writeUtf8(to: usize, code: i32): usize {
  const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3
  store<u8>(to++, more === 0 ? code : (0xff80 >> more) | (code >> (6 * more)))
  for (let shift = 6 * more - 6; shift >= 0; shift -= 6) store<u8>(to++, 0x80 | ((code >> shift) & 0x3f))
  return to
}
