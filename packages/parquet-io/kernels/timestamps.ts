// Timestamps to microseconds, in place. Each returns whether every value converted exactly.

const JULIAN_DAY_OF_1970: i64 = 2440588
const MICROS_PER_DAY: i64 = 86400000000

export function millisToMicros(at: usize, count: usize): bool {
  const most = i64.MAX_VALUE / 1000
  for (const end = at + (count << 3); at < end; at += 8) {
    const millis = load<i64>(at)
    if (millis > most || millis < -most) return false
    store<i64>(at, millis * 1000)
  }
  return true
}

export function nanosToMicros(at: usize, count: usize): bool {
  let lost: i64 = 0
  for (const end = at + (count << 3); at < end; at += 8) {
    const nanos = load<i64>(at)
    const micros = floorToMicros(nanos)
    lost |= nanos - micros * 1000
    store<i64>(at, micros)
  }
  return lost === 0
}

/** Spark's sum wraps as it writes the last millennia of the range, so this one wraps back. */
export function int96ToMicros(at: usize, count: usize): bool {
  let lost: i64 = 0
  for (let to = at, end = at + (count << 3); to < end; to += 8, at += 12) {
    const nanos = load<i64>(at)
    const micros = floorToMicros(nanos)
    lost |= nanos - micros * 1000
    store<i64>(to, ((load<i32>(at, 8) as i64) - JULIAN_DAY_OF_1970) * MICROS_PER_DAY + micros)
  }
  return lost === 0
}

function floorToMicros(nanos: i64): i64 {
  const micros = nanos / 1000
  return micros - ((nanos < micros * 1000) as i64)
}
