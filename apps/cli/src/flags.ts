import { type Command, InvalidArgumentError, Option } from 'commander'

export const FILE_FORMATS = ['csv', 'json', 'jsonl', 'parquet', 'arrow'] as const
export const FORMATS = ['table', ...FILE_FORMATS] as const

export type Format = (typeof FORMATS)[number]
export type Pair = readonly [key: string, value: string]

export interface VersionFlags {
  readonly version?: number
  readonly timestamp?: string
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text)
  throw new InvalidArgumentError('Give a whole number, 0 or more')
}

/** Collects a repeatable `key=value`. */
export function keyValue(text: string, earlier: readonly Pair[] = []): Pair[] {
  const at = text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Give it as key=value')
  return [...earlier, [text.slice(0, at).trim(), text.slice(at + 1)]]
}

/** Collects column names between commas. A name that holds a comma goes in backticks, as in SQL. */
export function columnNames(text: string, earlier: readonly string[] = []): string[] {
  const names = [...earlier]
  const name = /\s*(?:`((?:[^`]|``)+)`\s*|([^,`\s][^,`]*))(?:,(?!$)|$)/y
  do {
    const match = name.exec(text)
    if (!match) throw new InvalidArgumentError('Give column names with commas between them')
    names.push(match[1]?.replaceAll('``', '`') ?? match[2].trimEnd())
  } while (name.lastIndex < text.length)
  return names
}

export function addTable(command: Command): Command {
  return command.argument('<table>', "the table's name, path or URL")
}

export function addTimeTravel(command: Command): Command {
  return command
    .addOption(new Option('--version <number>', 'as of this version').argParser(wholeNumber).conflicts('timestamp'))
    .option('--timestamp <time>', 'as of this time: ISO 8601, UTC if it has no zone')
}

export interface RowChangeFlags {
  readonly dryRun?: boolean
  readonly retries?: number
}

export function addRowChangeFlags(command: Command): Command {
  return command
    .option('--dry-run', 'count the rows that would change, and change nothing')
    .option('--retries <count>', 'run again after a conflict, up to this many times', wholeNumber)
}
