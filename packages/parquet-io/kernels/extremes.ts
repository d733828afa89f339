// Each function takes one value or more, and writes the positions of the least and the greatest to two words at `to`.
import { matchLength } from './memory'

/** Returns the count of NaNs, which are left out. */
export function numberExtremes(values: usize, count: usize, width: usize, floating: bool, to: usize): usize {
  if (floating) return width === 4 ? extremesOf<f32>(values, count, to) : extremesOf<f64>(values, count, to)
  if (width < 16) return width === 4 ? extremesOf<i32>(values, count, to) : extremesOf<i64>(values, count, to)
  let least: usize = 0
  let greatest: usize = 0
  for (let i: usize = 1; i < count; i++) {
    if (inline.always(below128(values + (greatest << 4), values + (i << 4)))) greatest = i
    else if (inline.always(below128(values + (i << 4), values + (least << 4)))) least = i
  }
  putPair(to, least, greatest)
  return 0
}

function extremesOf<T extends number>(values: usize, count: usize, to: usize): usize {
  let nans: usize = 0
  if (isFloat<T>()) while (nans < count && isNaN<T>(load<T>(values + nans * sizeof<T>()))) nans++
  let least = nans
  let greatest = nans
  let low = load<T>(values + nans * sizeof<T>())
  let high = low
  for (let i = nans; i < count; i++) {
    const value = load<T>(values + i * sizeof<T>())
    if (value > high) {
      high = value
      greatest = i
    } else if (value < low) {
      low = value
      least = i
    } else if (isFloat<T>()) nans += isNaN<T>(value) as usize
  }
  putPair(to, least, greatest)
  return nans
}

function below128(left: usize, right: usize): bool {
  const high = load<i64>(left, 8)
  const otherHigh = load<i64>(right, 8)
  return high === otherHigh ? load<u64>(left) < load<u64>(right) : high < otherHigh
}

/** In unsigned byte order. Value `i` lies between words `i` of `starts` and `ends`, counted from `bytes`. */
export function byteExtremes(bytes: usize, starts: usize, ends: usize, count: usize, to: usize): void {
  let least: usize = 0
  let greatest: usize = 0
  let low = bytes + (load<u32>(starts) as usize)
  let lowSize = bytes + (load<u32>(ends) as usize) - low
  let high = low
  let highSize = lowSize
  for (let i: usize = 1; i < count; i++) {
    const at = bytes + (load<u32>(starts + (i << 2)) as usize)
    const size = bytes + (load<u32>(ends + (i << 2)) as usize) - at
    if (inline.always(below(high, highSize, at, size))) {
      high = at
      highSize = size
      greatest = i
    } else if (inline.always(below(at, size, low, lowSize))) {
      low = at
      lowSize = size
      least = i
    }
  }
  putPair(to, least, greatest)
}

function below(left: usize, leftSize: usize, right: usize, rightSize: usize): bool {
  const shorter = min(leftSize, rightSize)
  const same = inline.always(matchLength(left, right, right + shorter))
  return same < shorter ? load<u8>(left + same) < load<u8>(right + same) : leftSize < rightSize
}

function putPair(to: usize, least: usize, greatest: usize): void {
  store<u32>(to, least)
  store<u32>(to, greatest, 4)
}
