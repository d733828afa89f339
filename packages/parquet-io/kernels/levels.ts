// Definition and repetition levels, one byte each, to Arrow's validity bitmaps and offsets. An entry starts a slot of a
// field when its repetition is at most `slotRepetition` and its definition at least `slotDefinition`.

export function countAtLeast(levels: usize, count: usize, least: u32): usize {
  const floor = i8x16.splat(least as i8)
  let found: usize = 0
  let i: usize = 0
  for (; i + 16 <= count; i += 16) found += popcnt(i8x16.bitmask(i8x16.ge_u(v128.load(levels + i), floor)))
  for (; i < count; i++) found += ((load<u8>(levels + i) as u32) >= least) as usize
  return found
}

/** Returns the number of slots. `repetitions` is 0 for a column with none, where every entry is a slot. */
export function levelsToValidity(
  definitions: usize,
  repetitions: usize,
  count: usize,
  slotDefinition: u32,
  slotRepetition: u32,
  definition: u32,
  to: usize,
): usize {
  if (repetitions === 0) {
    const floor = i8x16.splat(definition as i8)
    for (let i: usize = 0; i < count; i += 16) {
      store<u16>(to + (i >> 3), i8x16.bitmask(i8x16.ge_u(v128.load(definitions + i), floor)))
    }
    return count
  }
  let slots: usize = 0
  let word: u32 = 0
  for (let i: usize = 0; i < count; i++) {
    const level = load<u8>(definitions + i) as u32
    if (level < slotDefinition || (load<u8>(repetitions + i) as u32) > slotRepetition) continue
    word |= ((level >= definition) as u32) << (slots as u32)
    if ((++slots & 31) === 0) {
      store<u32>(to + (slots >> 3) - 4, word)
      word = 0
    }
  }
  store<u32>(to + ((slots >> 5) << 2), word)
  return slots
}

/** Returns the number of lists, or -1 where an entry continues a list that is null or empty. */
export function levelsToOffsets(
  definitions: usize,
  repetitions: usize,
  count: usize,
  slotDefinition: u32,
  slotRepetition: u32,
  elementDefinition: u32,
  to: usize,
): i32 {
  let slots: usize = 0
  let elements: u32 = 0
  let open = false
  for (let i: usize = 0; i < count; i++) {
    const level = load<u8>(definitions + i) as u32
    const repetition = load<u8>(repetitions + i) as u32
    if (repetition <= slotRepetition) {
      if (level >= slotDefinition) store<u32>(to + (slots++ << 2), elements)
      open = level >= elementDefinition
      elements += open as u32
    } else if (!open || level < elementDefinition) return -1
    else elements += (repetition === slotRepetition + 1) as u32
  }
  store<u32>(to + (slots << 2), elements)
  return slots as i32
}
