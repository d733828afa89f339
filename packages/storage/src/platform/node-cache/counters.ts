// Each process appends its counts to one file, as lines of JSON. They are for people, so losing some is no error.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { CacheCounts } from '../../cache.ts'

type Counts = Record<keyof CacheCounts, number>

const NONE: CacheCounts = { hits: 0, hitBytes: 0, decodedHits: 0, misses: 0, missBytes: 0, evictions: 0 }
const SAVE_MILLIS = 1000
/** A longer file is summed into one line. */
const LONGEST_FILE = 2 ** 16

const unsaved = new Map<string, Counts>()
let timer: NodeJS.Timeout | undefined

export function count(root: string, counts: Partial<CacheCounts>): void {
  unsaved.set(root, add(unsaved.get(root) ?? { ...NONE }, counts))
  if (timer) return
  timer = setTimeout(saveAll, SAVE_MILLIS).unref()
  process.on('exit', saveAll)
}

export function readCounts(root: string): CacheCounts {
  return add(sumOf(fileIn(root)), unsaved.get(root) ?? {})
}

export function resetCounts(root: string): void {
  unsaved.delete(root)
  rmSync(fileIn(root), { force: true, recursive: true })
}

function fileIn(root: string): string {
  return join(root, 'counts')
}

function saveAll(): void {
  clearTimeout(timer)
  timer = undefined
  process.off('exit', saveAll)
  for (const [root, counts] of unsaved) attempt(() => save(fileIn(root), counts))
  unsaved.clear()
}

function save(file: string, counts: Counts): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_FILE) {
    const taken = `${file}.${crypto.randomUUID()}`
    renameSync(file, taken)
    add(counts, sumOf(taken))
    rmSync(taken)
  }
  appendFileSync(file, `\n${JSON.stringify(counts)}`, { mode: 0o600 })
}

function sumOf(file: string): Counts {
  const total = { ...NONE }
  attempt(() => {
    for (const line of readFileSync(file, 'utf8').split('\n')) attempt(() => add(total, JSON.parse(line) as Counts))
  })
  return total
}

function add(total: Counts, more: Partial<CacheCounts>): Counts {
  for (const name of Object.keys(NONE) as (keyof Counts)[]) {
    if (Number.isSafeInteger(more[name])) total[name] += more[name] as number
  }
  return total
}

function attempt(action: () => unknown): void {
  try {
    action()
  } catch {
    // The file is missing, damaged or cannot be written.
  }
}
