import { type Arena as ArenaOf, arenaLoader } from '@siltlake/compute/internal'

type KernelName =
  | 'countLines'
  | 'isAscii'
  | 'mostScale'
  | 'mostWholeDigits'
  | 'splitCsv'
  | 'splitJson'
  | 'toBooleans'
  | 'toNumbers'
  | 'toStrings'
  | 'toTimes'
  | 'toValidity'

export type Arena = ArenaOf<KernelName>

export const loadArena: () => Promise<Arena> = arenaLoader(() => import('./binary.js'))
