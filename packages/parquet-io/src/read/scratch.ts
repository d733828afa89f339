import { loadKernels, Region, Workspace } from '../kernels/workspace.ts'

const REGIONS = [
  // A page, before and after decompression.
  'compressed',
  'page',
  // The levels of the chunk that was decoded last.
  'definitions',
  'repetitions',
  'dictionary',
  'dictionaryOffsets',
  // One page's dictionary indices or lengths, and its prefix lengths.
  'indices',
  'prefixes',
  // One page's values, or the ends of its byte arrays, before and after nulls get their slots.
  'values',
  'spread',
  // The chunk's byte arrays, end to end.
  'bytes',
] as const

/** The buffers that decoding works in. Nothing in them outlives one row group. */
export type Scratch = Readonly<Record<(typeof REGIONS)[number], Region>> & { readonly workspace: Workspace }

let kept: Scratch | undefined

/** Lends this thread's buffers to a step, which must be synchronous. */
export async function withScratch<T>(step: (scratch: Scratch) => T): Promise<T> {
  const module = await loadKernels()
  const scratch = (kept ??= makeScratch(new Workspace(module)))
  try {
    return step(scratch)
  } finally {
    if (scratch.workspace.oversized) kept = undefined
  }
}

function makeScratch(workspace: Workspace): Scratch {
  return { workspace, ...Object.fromEntries(REGIONS.map((name) => [name, new Region(workspace)])) } as Scratch
}
