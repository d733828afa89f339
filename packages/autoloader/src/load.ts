import { pause, throwIfAborted, type Warning } from '@siltlake/core/internal'
import type { ChangeResult, TableRef } from '@siltlake/log'
import { NOTHING_LOADED } from './batch/load-batch.ts'
import { Loader } from './loader.ts'
import {
  checkLoadOptions,
  LOAD_OPTIONS,
  type LoaderOptions,
  type LoadMetrics,
  type LoadFilesOptions,
  type WatchFilesOptions,
} from './options.ts'

/**
 * Appends the files of a folder that have not been loaded before, in one commit for each batch, and creates the table
 * if it is missing. It is safe to run again after any failure, and beside another loader.
 *
 * @param folder A path or URL: a folder, one file, or a glob such as `landing/2025-*`.
 */
export async function loadFiles(
  table: TableRef,
  folder: string,
  options: LoadFilesOptions = {},
): Promise<ChangeResult<LoadMetrics>> {
  checkLoadOptions('loadFiles', options, LOAD_OPTIONS)
  return loadOnce(new Loader(table, folder, options))
}

/** `loadFiles` with what COPY INTO adds. */
export async function runLoad(
  table: TableRef,
  folder: string,
  options: LoaderOptions,
): Promise<ChangeResult<LoadMetrics>> {
  checkLoadOptions('COPY INTO', options, [...LOAD_OPTIONS, 'files', 'pattern', 'select'])
  return loadOnce(new Loader(table, folder, options))
}

async function loadOnce(loader: Loader): Promise<ChangeResult<LoadMetrics>> {
  const metrics = { ...NOTHING_LOADED }
  const warnings: Warning[] = []
  let version = -1
  for await (const batch of loader.pass()) {
    for (const name of Object.keys(metrics) as (keyof LoadMetrics)[]) metrics[name] += batch.metrics[name]
    for (const warning of batch.warnings) warnings.push(warning)
    version = batch.version
  }
  const committed = metrics.numBatches > 0
  return {
    version: committed ? version : loader.version,
    committed,
    metrics,
    warnings: [...warnings, ...loader.takeWarnings()],
  }
}

/**
 * Keeps loading a folder as `loadFiles` does, and yields each batch once it has committed. Warnings that come without
 * a batch are yielded with `committed` false. Nothing is loaded while the loop's body runs.
 */
export function watchFiles(
  table: TableRef,
  folder: string,
  options: WatchFilesOptions = {},
): AsyncIterable<ChangeResult<LoadMetrics>> {
  checkLoadOptions('watchFiles', options, [...LOAD_OPTIONS, 'pollInterval', 'stopSignal'])
  const fixed = { ...options }
  return { [Symbol.asyncIterator]: () => watch(new Loader(table, folder, fixed), fixed) }
}

async function* watch(loader: Loader, options: WatchFilesOptions): AsyncGenerator<ChangeResult<LoadMetrics>> {
  const { pollInterval = 1000, signal, stopSignal } = options
  const ended = AbortSignal.any([signal, stopSignal].filter((given) => given !== undefined))
  while (!stopSignal?.aborted) {
    throwIfAborted(signal)
    for await (const batch of loader.pass()) {
      yield batch
      if (stopSignal?.aborted) break
    }
    // Waiting for files is what a watcher is for.
    const warnings = loader.takeWarnings().filter(({ code }) => !WAITING.includes(code))
    if (warnings.length > 0) yield { version: loader.version, committed: false, metrics: NOTHING_LOADED, warnings }
    await pause(pollInterval, ended)
  }
}

const WAITING = ['NO_FILES', 'EMPTY_FILE', 'FILE_UNSETTLED']
