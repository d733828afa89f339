import { createReadStream } from 'node:fs'
import { concatBytes, DeltaError, messageOf } from '@siltlake/core/internal'
import { openSession } from '@siltlake/sql/internal'
import { decodeScript, MOST_SCRIPT_BYTES } from '@siltlake/sql/internal/workspace'
import type { CommandDefinition } from '../context.ts'
import { addEngine } from '../engine.ts'
import { keyValue, type Pair } from '../flags.ts'
import { UsageError } from '../output/messages.ts'
import { printScript } from '../sql/results.ts'

interface Flags {
  readonly file?: string
  readonly engine?: string
  readonly param?: readonly Pair[]
}

export default {
  examples: [
    `silt sql "CREATE TABLE orders (id BIGINT, country STRING); INSERT INTO orders VALUES (1, 'NZ')"`,
    'silt sql "SELECT count(*) FROM orders WHERE country = :country" --param country=NZ --format csv',
    'silt sql -f nightly.sql --workspace /srv/lake',
    'silt sql',
  ],
  startsSessions: true,

  declare: (command) =>
    addEngine(command)
      .argument('[statements]', 'SQL, with semicolons between statements; without it, stdin or a shell')
      .option('-f, --file <file>', 'run the statements of a file; - is stdin')
      .option('--param <name=value>', 'the text for a :name marker (repeatable)', keyValue),

  async run(context, [statements], { file, engine, param = [] }) {
    if (statements !== undefined && file !== undefined)
      throw new UsageError('Give statements or --file, not both', 'sql')
    const isShell = statements === undefined && file === undefined && process.stdin.isTTY
    if (isShell && (context.format === 'arrow' || context.format === 'parquet'))
      throw new UsageError(`--format ${context.format} holds one result, so it needs statements or --file`, 'sql')
    const text = isShell ? undefined : (statements ?? (await readScript(file ?? '-')))
    const { workspace, session: config, terminal, operation } = context
    const session = await openSession({ workspace, config, engine, signal: operation.signal })
    try {
      terminal.warn(session.warnings)
      const params = Object.fromEntries(param)
      if (text === undefined) await (await import('../sql/shell.ts')).runShell(context, session, params)
      else await printScript(context, session, text, { ...operation, params })
    } finally {
      await session.close()
    }
  },
} satisfies CommandDefinition<[string | undefined], Flags>

async function readScript(path: string): Promise<string> {
  const chunks: Uint8Array[] = []
  let size = 0
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk)
      if ((size += chunk.length) > MOST_SCRIPT_BYTES) break
    }
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT')
      throw new DeltaError('FILE_NOT_FOUND', `There is no file ${path}`, { path, cause })
    throw new DeltaError('STORAGE_FAILED', `Cannot read ${path}: ${messageOf(cause)}`, { path, cause })
  }
  return decodeScript(concatBytes(chunks), path === '-' ? 'The input' : path)
}
