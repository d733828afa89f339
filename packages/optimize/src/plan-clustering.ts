import { getSetting } from '@siltlake/config/internal'
import { formatPath, parseJson, stringifyJson } from '@siltlake/core/internal'
import type { AddFile } from '@siltlake/log'
import type { OrderingColumn, TableSnapshot } from '@siltlake/log/internal'
import { type Group, groupBy, liveSize, oldestFirst, packInOrder, totalSize } from './plan.ts'

// A cube is the files that one sort made. These names are Spark's, so that each engine builds on the other's work.
const PROVIDER = 'liquid'
const CUBE_ID = 'ZCUBE_ID'
const CUBE_COLUMNS = 'ZCUBE_ZORDER_BY'
/** The largest cube, as a multiple of the size at which one is left alone. */
const LARGEST_CUBE = 1.5

/** New files and small cubes, to be sorted into larger cubes; with `full`, files clustered in any other way too. */
export function planClustering(
  { table }: TableSnapshot,
  files: readonly AddFile[],
  columns: readonly OrderingColumn[],
  full: boolean,
): Group[] {
  const stableBytes = getSetting(
    table.session,
    'spark.databricks.delta.optimize.clustering.mergeStrategy.minCubeSize.threshold',
  )
  const names = cubeColumns(columns.map(({ path }) => path))
  const isOurs = (file: AddFile): boolean => !isClusteredOtherwise(file, names)
  const loose = files.filter((file) => (isOurs(file) ? cubeOf(file) === undefined : full))
  const clustered = files.filter((file) => isOurs(file) && cubeOf(file) !== undefined)
  const smallCubes = [...groupBy(clustered, cubeOf).values()].filter((cube) => liveSize(cube) < stableBytes)

  const units = [...oldestFirst(loose).map((file) => [file]), ...smallCubes]
  return packInOrder(units, stableBytes * LARGEST_CUBE, totalSize)
    .filter((run) => run.length > 1 || !smallCubes.includes(run[0]))
    .map((run) => ({
      files: run.flat(),
      marks: { clusteringProvider: PROVIDER, tags: { [CUBE_ID]: crypto.randomUUID(), [CUBE_COLUMNS]: names } },
    }))
}

/** What keeps a rewritten file in its cube; undefined if it is not clustered. */
export function cubeMarks({ clusteringProvider, tags = {} }: AddFile): Group['marks'] {
  if (clusteringProvider === undefined) return undefined
  const kept = Object.entries(tags).filter(([key]) => key.startsWith('ZCUBE_'))
  return { clusteringProvider, tags: Object.fromEntries(kept) }
}

/** Clustering columns, as a cube's tag names them. */
export function cubeColumns(paths: readonly (readonly string[])[]): string {
  return stringifyJson(paths.map(formatPath))
}

/** Whether a file is clustered by other columns or by another method. */
export function isClusteredOtherwise(file: AddFile, columns: string): boolean {
  return (
    (file.clusteringProvider ?? PROVIDER) !== PROVIDER || (cubeOf(file) !== undefined && columnsOf(file) !== columns)
  )
}

export function cubeOf({ tags }: AddFile): string | undefined {
  return tags?.[CUBE_COLUMNS] ? tags[CUBE_ID] : undefined
}

function columnsOf({ tags }: AddFile): string | undefined {
  try {
    return stringifyJson(parseJson(tags?.[CUBE_COLUMNS] ?? ''))
  } catch {
    return undefined
  }
}
