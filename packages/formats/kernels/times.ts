const INVALID = i64.MIN_VALUE

/** Two digits, or a number too large for any part of a time. */
// @inline
function pair(at: usize): i32 {
  const tens = (load<u8>(at) as u32) - 48
  const units = (load<u8>(at, 1) as u32) - 48
  return tens < 10 && units < 10 ? tens * 10 + units : 10_000
}

/** Of `2024-02-29`. */
function days(at: usize): i64 {
  const year = pair(at) * 100 + pair(at + 2)
  const month = pair(at + 5)
  const day = pair(at + 8)
  if (load<u8>(at, 4) !== 45 || load<u8>(at, 7) !== 45 || year < 1 || year > 9999) return INVALID
  if (month < 1 || month > 12 || day < 1) return INVALID
  if (day > 28) {
    const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)
    if (day > (month === 2 ? 28 + i32(leap) : 30 + ((month + (month >> 3)) & 1))) return INVALID
  }
  // Years that start in March have their leap day last.
  const years = (month > 2 ? year : year - 1) as u32
  const months = (month > 2 ? month - 3 : month + 9) as u32
  return ((years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5) as i32) + day - 719_469
}

/** Of `2024-02-29 13:00:00[.000000][Z]`, with a space or a T. */
function micros(at: usize, end: usize): i64 {
  if (load<u8>(end - 1) === 90) end--
  const length = end - at
  if (length !== 19 && (length < 21 || length > 26 || load<u8>(at, 19) !== 46)) return INVALID
  if ((load<u8>(at, 10) !== 84 && load<u8>(at, 10) !== 32) || load<u8>(at, 13) !== 58 || load<u8>(at, 16) !== 58)
    return INVALID
  const day = days(at)
  const hour = pair(at + 11)
  const minute = pair(at + 14)
  const second = pair(at + 17)
  if (day === INVALID || hour > 23 || minute > 59 || second > 59) return INVALID
  let value = day * 86_400 + hour * 3600 + minute * 60 + second
  for (let place = at + 20; place < at + 26; place++) {
    const digit = place < end ? (load<u8>(place) as u32) - 48 : 0
    if (digit > 9) return INVALID
    value = value * 10 + digit
  }
  return value
}

/** Converts dates if `width` is 4, and otherwise timestamps. Lists at `odd` the rows it leaves, and gives their count. */
export function toTimes(cell: usize, stride: usize, rows: i32, out: usize, odd: usize, width: i32): i32 {
  let oddCount = 0
  for (let row = 0; row < rows; row++, cell += stride, out += width) {
    const at = load<u32>(cell) as usize
    const end = load<u32>(cell, 4) as usize
    const value = at === 0 ? 0 : width === 8 ? micros(at, end) : end - at === 10 ? days(at) : INVALID
    if (value === INVALID) store<i32>(odd + (oddCount++ << 2), row)
    if (width === 8) store<i64>(out, value)
    else store<i32>(out, value as i32)
  }
  return oddCount
}
