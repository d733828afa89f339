const [EMPTY, PRESENT, MARKED] = [0, 1, 2]

/**
 * A set of paths that keeps only a 64-bit hash of each, so a million take 18 MiB. It never misses a member, and may
 * claim a stranger about once in 10^13 look-ups. Members can be marked.
 */
export class PathSet {
  #hashes = new Int32Array(2 * 1024)
  #states = new Uint8Array(1024)
  #size = 0
  #marked = 0

  get unmarked(): number {
    return this.#size - this.#marked
  }

  add(path: string): void {
    if (2 * this.#size >= this.#states.length) this.#grow()
    const slot = this.#slotOf(path)
    if (this.#states[slot] !== EMPTY) return
    this.#states[slot] = PRESENT
    this.#size++
  }

  has(path: string): boolean {
    return this.#states[this.#slotOf(path)] !== EMPTY
  }

  /** Marks a member, and says whether the path is one. */
  mark(path: string): boolean {
    const slot = this.#slotOf(path)
    if (this.#states[slot] === EMPTY) return false
    if (this.#states[slot] === PRESENT) this.#marked++
    this.#states[slot] = MARKED
    return true
  }

  isMarked(path: string): boolean {
    return this.#states[this.#slotOf(path)] === MARKED
  }

  #slotOf(path: string): number {
    let high = 0x243f6a88
    let low = 0x13198a2e
    for (let i = 0; i < path.length; i++) {
      const unit = path.charCodeAt(i)
      high = Math.imul(high ^ unit, 0x9e3779b1)
      high ^= high >>> 15
      low = Math.imul(low + unit, 0x85ebca6b)
      low ^= low >>> 13
    }
    return this.#find(high, low)
  }

  /** The slot that holds a hash, or else a free one, made ready for it. */
  #find(high: number, low: number): number {
    const hashes = this.#hashes
    const mask = this.#states.length - 1
    let slot = (high ^ (low >>> 7)) & mask
    while (this.#states[slot] !== EMPTY && (hashes[2 * slot] !== high || hashes[2 * slot + 1] !== low))
      slot = (slot + 1) & mask
    hashes[2 * slot] = high
    hashes[2 * slot + 1] = low
    return slot
  }

  #grow(): void {
    const [hashes, states] = [this.#hashes, this.#states]
    this.#hashes = new Int32Array(2 * hashes.length)
    this.#states = new Uint8Array(2 * states.length)
    states.forEach((state, slot) => {
      if (state !== EMPTY) this.#states[this.#find(hashes[2 * slot], hashes[2 * slot + 1])] = state
    })
  }
}
