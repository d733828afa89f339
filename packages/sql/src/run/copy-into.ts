import type { LoaderOptions } from '@siltlake/autoloader/internal'
import { DeltaError, didYouMean, quote, schema, types } from '@siltlake/core/internal'
import { displayPlace } from '@siltlake/storage/internal'
import type { Properties } from '../syntax/statements.ts'
import { changed, type Handler, records } from './outcome.ts'

type OptionReader = (value: string, key: string) => LoaderOptions

const COLUMNS = schema({
  num_affected_rows: types.long,
  num_inserted_rows: types.long,
  num_skipped_corrupt_files: types.long,
})

function isTrue(value: string, key: string): boolean {
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true'
  throw new DeltaError('INVALID_ARGUMENT', `${quote(key)} must be true or false, not ${quote(value)}`, { key })
}

/** An option that may only ask for what the loader does anyway. */
function only(...accepted: string[]): OptionReader {
  return (value, key) => {
    if (accepted.includes(value.toLowerCase())) return {}
    const message = `COPY INTO supports ${quote(key)} only as ${accepted.map(quote).join(' or ')}, not ${quote(value)}`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { key })
  }
}

const FORMAT_OPTIONS: Readonly<Record<string, OptionReader>> = {
  header: (value, key) => ({ header: isTrue(value, key) }),
  sep: (delimiter) => ({ delimiter }),
  delimiter: (delimiter) => ({ delimiter }),
  encoding: (encoding) => ({ encoding }),
  charset: (encoding) => ({ encoding }),
  skipRows: (value) => ({ headerLine: Number(value) + 1 }),
  decimalMark: (value) => ({ decimalMark: value as LoaderOptions['decimalMark'] }),
  dateOrder: (value) => ({ dateOrder: value as LoaderOptions['dateOrder'] }),
  schemaHints: (schemaHints) => ({ schemaHints }),
  rescuedDataColumn: (rescuedColumn) => ({ rescuedColumn }),
  singleVariantColumn: (variantColumn) => ({ variantColumn }),
  ignoreCorruptFiles: (value, key) => ({ corruptFiles: isTrue(value, key) ? 'skip' : 'stop' }),
  pathGlobFilter: (glob) => ({ glob }),
  inferSchema: only('true'),
  mergeSchema: only('true'),
  multiLine: only('true', 'false'),
  recursiveFileLookup: only('true'),
  mode: only('failfast'),
  quote: only('"'),
  escape: only('"'),
}

const COPY_OPTIONS: Readonly<Record<string, OptionReader>> = {
  force: (value, key) => ({ reload: isTrue(value, key) }),
  mergeSchema: (value, key) => (isTrue(value, key) ? { newColumns: 'add' } : {}),
}

function optionsFrom(
  clause: string,
  given: Properties,
  readers: Readonly<Record<string, OptionReader>>,
): LoaderOptions {
  const known = Object.keys(readers)
  const options = Object.entries(given).map(([key, value]) => {
    const name = known.find((each) => each.toLowerCase() === key.toLowerCase())
    if (name) return readers[name](value, name)
    const message = `${clause} has no option ${quote(key)}.${didYouMean(key, known)}`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { key })
  })
  return Object.assign({}, ...options) as LoaderOptions
}

export const copyInto: Handler<'COPY INTO'> = {
  columns: COLUMNS,
  async run({ name, source, select, format, files, pattern, formatOptions, copyOptions }, context) {
    const { gate, operation, params } = context
    const reading = optionsFrom('FORMAT_OPTIONS', formatOptions, FORMAT_OPTIONS)
    const copying = optionsFrom('COPY_OPTIONS', copyOptions, COPY_OPTIONS)
    if (select && reading.rescuedColumn !== undefined)
      throw new DeltaError('UNSUPPORTED_FEATURE', "'rescuedDataColumn' cannot go with a SELECT")
    const table = await gate.table(name, 'modify')
    await gate.pin(table)
    // The loader gets the place that the gate has allowed, and not the text that named it.
    const place = await gate.path(source, 'read')
    const folder = place.store.url === 'file:///' ? displayPlace(place) : place.path
    const { runLoad } = await import('@siltlake/autoloader/internal')
    const result = await runLoad(table, folder, {
      rescuedColumn: false,
      newColumns: reading.rescuedColumn === undefined ? 'refuse' : 'rescue',
      ...reading,
      ...copying,
      ...operation,
      storage: place.store,
      format,
      files,
      pattern,
      select: select && { items: select, params },
    })
    const { numOutputRows: rows, numSkippedFiles } = result.metrics
    const row = { num_affected_rows: rows, num_inserted_rows: rows, num_skipped_corrupt_files: numSkippedFiles }
    return { ...changed(result, rows), ...records(COLUMNS, [row]) }
  },
}
