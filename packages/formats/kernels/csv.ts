import { findAny, NEWLINE, QUOTE, RETURN } from './text'

/**
 * Splits rows of exactly `columns` cells as RFC 4180 writes them, skips empty lines, and gives the number of rows.
 * Gives -1 for anything else, for a row that may be blank, and for one that starts with the `nameLength` bytes at `name`.
 */
export function splitCsv(
  at: usize,
  end: usize,
  cell: usize,
  columns: i32,
  delimiter: u8,
  name: usize,
  nameLength: usize,
): i32 {
  const delimiters = i8x16.splat(delimiter)
  // Stops the search for a quote that is never closed.
  store<u8>(end, QUOTE)
  let rows = 0
  while (at < end) {
    if (load<u8>(at) === RETURN && load<u8>(at, 1) === NEWLINE) at++
    if (load<u8>(at) === NEWLINE) {
      at++
      continue
    }
    let visible = false
    for (let left = columns - 1; left >= 0; left--, cell += 8) {
      let start = at
      let stop: usize
      if (load<u8>(at) === QUOTE) {
        stop = unquote(++start, end)
        at = afterQuote
        if (at > end) return -1
        store<u32>(cell, start)
      } else {
        stop = at = findAny(at, delimiters, i8x16.splat(NEWLINE), i8x16.splat(RETURN))
        store<u32>(cell, stop === start ? 0 : (start as u32))
      }
      store<u32>(cell, stop, 4)
      visible = visible || (stop > start && load<i8>(start) > 32)
      if (left === columns - 1 && stop - start === nameLength && memory.compare(start, name, nameLength) === 0)
        return -1
      if (left === 0 && load<u8>(at) === RETURN) at++
      if (load<u8>(at++) !== (left === 0 ? NEWLINE : delimiter)) return -1
    }
    if (!visible) return -1
    rows++
  }
  return rows
}

let afterQuote: usize = 0

/** Makes doubled quotes single, in place, and gives the cell's new end. */
function unquote(at: usize, end: usize): usize {
  const quotes = i8x16.splat(QUOTE)
  at = findAny(at, quotes, quotes, quotes)
  let to = at
  while (at < end && (load<u8>(at) !== QUOTE || load<u8>(at, 1) === QUOTE)) {
    const byte = load<u8>(at)
    store<u8>(to++, byte)
    at += byte === QUOTE ? 2 : 1
  }
  afterQuote = at + 1
  return to
}
