/** Of the cells that the last `toNumbers` converted. */
let wholeDigitsSeen = 0
let scaleSeen = 0

export function mostWholeDigits(): i32 {
  return wholeDigitsSeen
}

export function mostScale(): i32 {
  return scaleSeen
}

function tenTo(exponent: i32): u64 {
  let power: u64 = 1
  for (; exponent > 0; exponent--) power *= 10
  return power
}

/**
 * Converts numbers such as `-12.50` to integers of `width` bytes, to decimals if that is 16, or to doubles if it is 0.
 * Lists at `odd` the rows that are spelled in another way or may not fit, and gives their count.
 */
export function toNumbers(
  cell: usize,
  stride: usize,
  rows: i32,
  out: usize,
  odd: usize,
  width: i32,
  precision: i32,
  scale: i32,
): i32 {
  const size = width === 0 ? 8 : width
  const largest = width === 16 || width === 0 ? 0 : ((1 as u64) << (width * 8 - 1)) - 1
  let oddCount = 0
  wholeDigitsSeen = scaleSeen = 0
  memory.fill(out, 0, rows * size)
  for (let row = 0; row < rows; row++, cell += stride, out += size) {
    let at = load<u32>(cell) as usize
    if (at === 0) continue
    const end = load<u32>(cell, 4) as usize
    const negative = load<u8>(at) === 45
    const first = (at += usize(negative))
    let point = end
    let digits: u64 = 0
    for (; at < end; at++) {
      const digit = (load<u8>(at) as u32) - 48
      if (digit < 10) digits = digits * 10 + digit
      else if (load<u8>(at) === 46 && point === end && at + 1 < end) point = at
      else break
    }
    const whole = (point - first) as i32
    const fraction = point === end ? 0 : ((end - point) as i32) - 1
    let fits = at === end && whole > 0 && (whole === 1 || load<u8>(first) !== 48)
    // Up to 15 digits and their power of ten are exact doubles, so their quotient is rounded correctly.
    if (width === 0) fits = fits && whole + fraction <= 15
    else if (width === 16) fits = fits && fraction <= scale && whole + scale <= min(precision, 18)
    else fits = fits && fraction === 0 && whole <= 19 && digits <= largest
    if (!fits) {
      store<i32>(odd + (oddCount++ << 2), row)
      continue
    }
    wholeDigitsSeen = max(wholeDigitsSeen, whole)
    scaleSeen = max(scaleSeen, fraction)
    if (width === 0) store<f64>(out, ((digits as i64 as f64) / (tenTo(fraction) as i64 as f64)) * (negative ? -1 : 1))
    else storeInteger(out, width, digits * tenTo(scale - fraction) * (negative ? -1 : 1))
  }
  return oddCount
}

// @inline
function storeInteger(out: usize, width: i32, value: i64): void {
  if (width >= 8) store<i64>(out, value)
  else if (width === 4) store<i32>(out, value as i32)
  else if (width === 2) store<i16>(out, value as i16)
  else store<i8>(out, value as i8)
  if (width === 16) store<i64>(out, value >> 63, 8)
}
