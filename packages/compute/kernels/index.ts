// AssemblyScript that copies chosen rows of a column. `rows` holds one word for each. A kernel may read and write up to
// 32 bytes past the end of a block (see src/kernels/arena.ts).

/** `width` is 1, 2, 4, 8 or 16. */
export function takeFixed(rows: usize, count: usize, from: usize, width: usize, to: usize): void {
  if (width === 1) takeWords<u8>(rows, count, from, to)
  else if (width === 2) takeWords<u16>(rows, count, from, to)
  else if (width === 4) takeWords<u32>(rows, count, from, to)
  else if (width === 8) takeWords<u64>(rows, count, from, to)
  else takeWords<v128>(rows, count, from, to)
}

function takeWords<T>(rows: usize, count: usize, from: usize, to: usize): void {
  for (const end = rows + (count << 2); rows < end; rows += 4, to += sizeof<T>())
    store<T>(to, load<T>(from + (load<u32>(rows) as usize) * sizeof<T>()))
}

/** Writes the values end to end, with their `count + 1` offsets, and returns their size. */
export function takeBytes(rows: usize, count: usize, offsets: usize, from: usize, toOffsets: usize, to: usize): usize {
  let size: usize = 0
  store<u32>(toOffsets, 0)
  for (const end = rows + (count << 2); rows < end; rows += 4, toOffsets += 4) {
    const entry = offsets + ((load<u32>(rows) as usize) << 2)
    const start = load<u32>(entry) as usize
    const length = (load<u32>(entry, 4) as usize) - start
    let done: usize = 0
    // Whole steps spare a branch that no processor could predict. The next value overwrites the excess.
    do {
      v128.store(to + size + done, v128.load(from + start + done))
      v128.store(to + size + done, v128.load(from + start + done, 16), 16)
      done += 32
    } while (done < length)
    size += length
    store<u32>(toOffsets, size, 4)
  }
  return size
}

export function addToWords(words: usize, count: usize, amount: u32): void {
  for (const end = words + (count << 2); words < end; words += 4) store<u32>(words, load<u32>(words) + amount)
}
