import type { Plan, Ranges, SegmentRef, Summary } from './plans.ts'
import { type Entry, positionIn, type Seen, type Segment, SEGMENT_FILES, type Segments } from './segments.ts'

const PLANS_PER_SUMMARY = 16
/** Only clones of old versions look at these. */
const MOST_RANGES = 1000
const NOTHING: Summary = { segments: [], batches: [] }

/** The files of every batch up to one: those of a summary, and of the plans that have committed since. */
export class SeenFiles {
  /** The last batch; 0 before the first. */
  readonly batch: number
  /** Oldest first. Only the first may have a summary. */
  readonly plans: readonly Plan[]
  readonly #segments: Segments
  readonly #summary: Summary
  /** Whether the summary goes past `batch`, as in a clone of an old version. What lies past it is hidden. */
  readonly #ahead: boolean
  readonly #firsts: readonly string[]
  readonly #recent = new Map<string, Seen>()

  constructor(segments: Segments, batch: number, plans: readonly Plan[], summary = plans[0]?.summary ?? NOTHING) {
    this.batch = batch
    this.plans = plans
    this.#segments = segments
    this.#summary = summary
    this.#firsts = summary.segments.map(({ first }) => first)
    this.#ahead = summary.batches.some(([, last]) => last > batch)
    for (const plan of plans) {
      for (const { name, size, modifiedAt, error } of plan.files) {
        const seen = { size, modifiedAt, loaded: error === undefined, firstBatch: plan.batch, lastBatch: plan.batch }
        this.#recent.set(name, combine(this.#recent.get(name), seen))
      }
    }
  }

  /** With one more batch. */
  after(plan: Plan): SeenFiles {
    if (plan.summary) return new SeenFiles(this.#segments, plan.batch, [plan])
    return new SeenFiles(this.#segments, plan.batch, [...this.plans, plan], this.#summary)
  }

  /** Right for names in any order, and reads each segment once if they are nearly sorted. */
  async lookUp(names: readonly string[]): Promise<(Seen | undefined)[]> {
    const { segments } = this.#summary
    const found: (Seen | undefined)[] = []
    let position = -1
    let entries: Segment | undefined
    for (const name of names) {
      const next = segments.length === 0 ? -1 : positionIn(this.#firsts, name)
      if (next !== position) entries = await this.#segments.read(segments[(position = next)])
      const [old, recent] = [this.#visible(entries?.get(name)), this.#recent.get(name)]
      found.push(recent ? combine(old, recent) : old)
    }
    return found
  }

  /** Writes a summary for the next plan, if one is due. Only segments that change are written again. */
  async summarise(nextBatch: number): Promise<Summary | undefined> {
    // With no plans, the summary is a later batch's, to which the next plan does not lead back.
    const borrowed = this.batch > 0 && this.plans.length === 0
    if (!borrowed && this.plans.length < PLANS_PER_SUMMARY && this.#recent.size < SEGMENT_FILES) return undefined
    const old = this.#summary.segments
    const additions = Array.from({ length: Math.max(1, old.length) }, (): Entry[] => [])
    for (const entry of this.#recent) additions[positionIn(this.#firsts, entry[0])].push(entry)
    const segments: SegmentRef[] = []
    for (const [at, added] of additions.entries()) {
      if (old[at] && added.length === 0 && !this.#ahead) segments.push(old[at])
      else segments.push(...(await this.#rewrite(nextBatch, old[at], added)))
    }
    return { segments, batches: this.#batches() }
  }

  async #rewrite(batch: number, segment: SegmentRef | undefined, added: readonly Entry[]): Promise<SegmentRef[]> {
    const merged = new Map<string, Seen>()
    for (const [name, stored] of segment ? (await this.#segments.read(segment)).entries() : []) {
      const seen = this.#visible(stored)
      if (seen) merged.set(name, seen)
    }
    for (const [name, seen] of added) merged.set(name, combine(merged.get(name), seen))
    const entries = [...merged].sort(([a], [b]) => (a < b ? -1 : 1))
    const size = Math.ceil(entries.length / Math.ceil(entries.length / SEGMENT_FILES))
    const written: SegmentRef[] = []
    for (let at = 0; at < entries.length; at += size)
      written.push(await this.#segments.write(batch, entries.slice(at, at + size)))
    return written
  }

  #visible(seen: Seen | undefined): Seen | undefined {
    if (!seen || seen.lastBatch <= this.batch) return seen
    return seen.firstBatch > this.batch ? undefined : { ...seen, lastBatch: this.batch }
  }

  #batches(): Ranges {
    const ranges = this.#summary.batches
      .filter(([first]) => first <= this.batch)
      .map(([first, last]): [number, number] => [first, Math.min(last, this.batch)])
    for (const { batch } of this.plans) {
      const last = ranges.at(-1)
      if (last?.[1] === batch - 1) last[1] = batch
      else ranges.push([batch, batch])
    }
    return ranges.slice(-MOST_RANGES)
  }
}

/** A file that has been loaded stays so, even if reloading it fails. */
function combine(earlier: Seen | undefined, later: Seen): Seen {
  return earlier?.loaded ? { ...later, loaded: true, firstBatch: earlier.firstBatch } : later
}
