import { baseName } from '@siltlake/storage/internal'
import picomatch from 'picomatch/posix.js'
import { invalid } from '../options.ts'

/** Takes a file's path in the folder. */
export type Matcher = (relative: string) => boolean

/** Globs become regular expressions, whose time grows as a power of the number of wildcards in one name. */
const MOST_WILDCARDS = 6
const MOST_LENGTH = 1000

export function matcherOf(option: string, globs: string | readonly string[]): Matcher {
  const all: readonly unknown[] = [globs].flat()
  const matchers = all.map((glob): Matcher => {
    if (typeof glob !== 'string' || glob === '')
      invalid(`${option} must be a glob, such as '*.csv', or an array of them`)
    const matches = pathMatcher(glob)
    return glob.includes('/') ? matches : (relative) => matches(baseName(relative))
  })
  return (relative) => matchers.some((matches) => matches(relative))
}

/** A path always matches itself, even with brackets in it. */
export function pathMatcher(glob: string): Matcher {
  if (glob.length > MOST_LENGTH || (glob.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS)
    invalid(`A glob has at most ${MOST_LENGTH} characters and ${MOST_WILDCARDS} stars`)
  const matches = picomatch(glob.replace(/[()|]/g, '\\$&'), { dot: true, noextglob: true, nonegate: true })
  return (relative) => relative === glob || matches(relative)
}

/** Splits `landing/2024-*` into the folder to list and a glob, which also takes whatever is in the folders that match. */
export function splitLocation(location: string): { folder: string; matches?: Matcher } {
  const star = typeof location === 'string' ? location.search(/\*|\{[^/]*,[^/]*\}/) : -1
  if (star < 0) return { folder: location }
  const cut = location.lastIndexOf('/', star) + 1
  const glob = location.slice(cut).replace(/\/$/, '')
  const [whole, inside] = [pathMatcher(glob), pathMatcher(`${glob}/**`)]
  return { folder: location.slice(0, cut) || '.', matches: (relative) => whole(relative) || inside(relative) }
}
