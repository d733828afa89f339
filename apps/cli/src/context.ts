import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { type ConfigFile, createSession, type Session } from '@siltlake/config'
import { DeltaError, messageOf, type OperationOptions } from '@siltlake/core/internal'
import { icebergMetadata } from '@siltlake/iceberg'
import { type DeltaTable, deltaTable, type Hook } from '@siltlake/log'
import { asksForAutoCompaction, AUTO_COMPACT_HOOK } from '@siltlake/log/internal'
import type { Command } from 'commander'
import type { Format, Pair } from './flags.ts'
import { UsageError } from './output/messages.ts'
import type { Terminal } from './output/terminal.ts'
import { enterWorkspace } from './workspace.ts'

export interface CommonFlags {
  readonly format?: Format
  readonly escapeFormulas?: boolean
  readonly conf?: readonly Pair[]
  readonly propertiesFile?: string
  readonly workspace?: string
}

/** What the common flags and the process give every command. */
export interface Context {
  readonly format: Format
  readonly escapeFormulas: boolean
  readonly session: Session
  readonly terminal: Terminal
  /** The options that tie an operation to Ctrl-C and the progress bar. */
  readonly operation: OperationOptions
  /** The one that the flag names, if it does. */
  readonly workspace?: string
  /** Takes an operand of the command: a name in the catalog, a path or a URL. */
  table(location: string): DeltaTable
}

/** The default export of a file in `commands/`. */
export interface CommandDefinition<Operands = unknown[], Flags = object> {
  readonly examples: readonly string[]
  /** It starts SQL sessions, which read the workspace themselves, so its context has only the flags' settings. */
  readonly startsSessions?: boolean
  /** Adds the operands and the command's own flags. */
  declare(command: Command): unknown
  run(context: Context, operands: Operands, flags: Flags): Promise<void>
}

/** Enough for the session to see that a file is too large, without reading an endless one. */
const CONFIG_BYTES = 2 ** 21

/** Loads its package only after a commit that needs it, so that no command starts slower. */
const autoCompact: Hook = {
  name: AUTO_COMPACT_HOOK,
  afterCommit: async (event) =>
    asksForAutoCompaction(event) ? (await import('@siltlake/optimize')).autoCompact.afterCommit(event) : undefined,
}

/** Refuses output that cannot be printed before the command has changed anything. Without `operands`, reads no workspace. */
export async function createContext(
  flags: CommonFlags,
  terminal: Terminal,
  operands?: readonly string[],
): Promise<Context> {
  const { format = 'table', escapeFormulas = false, conf = [], propertiesFile, workspace } = flags
  if (terminal.interactive && (format === 'arrow' || format === 'parquet'))
    throw new UsageError(`--format ${format} is binary; redirect it to a file or a pipe`)
  if (escapeFormulas && format !== 'csv') throw new UsageError('--escape-formulas needs --format csv')
  const file = propertiesFile === undefined ? undefined : await readConfigFile(propertiesFile)
  const given = createSession(Object.fromEntries(conf), { file })
  const { session, locate } = operands
    ? await enterWorkspace(workspace, given, operands, terminal)
    : { session: given, locate: String }
  return {
    format,
    escapeFormulas,
    session,
    terminal,
    workspace,
    operation: { signal: terminal.signal, onProgress: terminal.onProgress },
    table: (location) => deltaTable(locate(location), { config: session, hooks: [icebergMetadata, autoCompact] }),
  }
}

async function readConfigFile(path: string): Promise<ConfigFile> {
  try {
    return { name: path, content: await buffer(createReadStream(path, { end: CONFIG_BYTES })) }
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT')
      throw new DeltaError('FILE_NOT_FOUND', `There is no properties file ${path}`, { path, cause })
    throw new DeltaError('STORAGE_FAILED', `Cannot read ${path}: ${messageOf(cause)}`, { path, cause })
  }
}
