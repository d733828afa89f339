import { copySession, ownValues } from '@siltlake/config/internal'
import {
  checkOptions,
  DeltaError,
  isRecord,
  optionsOf,
  structType,
  throwIfAborted,
  type Warning,
} from '@siltlake/core/internal'
import { ALLOW_ALL, type Guard } from './access.ts'
import { guarded } from './access/guarded.ts'
import type { Gate } from './gate.ts'
import { withStandardHooks } from './hooks.ts'
import type { Host } from './host.ts'
import { toResult } from './result.ts'
import { StatementContext } from './run/context.ts'
import { handlerOf } from './run/handlers.ts'
import { SessionState } from './state.ts'
import { parseScript } from './syntax/script.ts'
import type { ParsedStatement } from './syntax/statements.ts'
import { positionOf } from './syntax/text.ts'
import type { ExecuteOptions, SqlDescription, SqlResult, SqlSession, SqlSessionOptions } from './types.ts'
import { Workspace } from './workspace/workspace.ts'

/** Starts a session: reads the workspace's settings and runs its init scripts. DuckDB loads with the first query. */
export function sqlSession(options: SqlSessionOptions = {}): Promise<SqlSession> {
  return openSession(options)
}

/** A session whose statements `guard` decides on. The init scripts are the workspace's own, so it does not see those. */
export async function openSession(
  options: SqlSessionOptions,
  guard: Guard = ALLOW_ALL,
  host?: Host,
): Promise<OpenSession> {
  checkOptions('sqlSession', options, ['workspace', 'config', 'engine', 'hooks'])
  const workspace = new Workspace(options.workspace)
  const config = await workspace.settings(options.config)
  const session = new OpenSession(new SessionState(workspace, config, withStandardHooks(options.hooks), ALLOW_ALL))
  session.state.host = host
  try {
    if (options.engine !== undefined) {
      if (guard !== ALLOW_ALL)
        throw new DeltaError(
          'INVALID_ARGUMENT',
          'A session with grants cannot have an engine: Spark would not keep to them',
        )
      const { Remote } = await import('./remote/index.ts')
      session.state.remote = await Remote.open(options.engine, config, options.signal)
    }
    await runInitScripts(session, options.signal)
  } catch (error) {
    await session.close()
    throw error
  }
  session.state.guard = guard
  return session
}

async function runInitScripts(session: OpenSession, signal: AbortSignal | undefined): Promise<void> {
  const { state } = session
  const given = ownValues(state.config)
  for (const { path, text } of await state.workspace.initScripts()) {
    try {
      for await (const result of session.script(text, { signal })) session.warnings.push(...result.warnings)
    } catch (error) {
      if (!(error instanceof DeltaError) || error.code === 'ABORTED') throw error
      const message = `The init script ${path} failed. ${error.message}`
      throw new DeltaError(error.code, message, { ...optionsOf(error), path, cause: error })
    }
  }
  // What the user asked of this session counts for more than what every session gets.
  for (const [key, value] of given) state.config.set(key, value)
  state.initialConfig = copySession(state.config)
}

export class OpenSession implements SqlSession {
  readonly state: SessionState
  readonly warnings: Warning[]
  readonly #running = new Set<AbortController>()
  readonly #gates = new WeakMap<SqlResult, Gate>()
  #closed = false

  constructor(state: SessionState) {
    this.state = state
    this.warnings = [...state.config.warnings]
  }

  async execute(text: string, options: ExecuteOptions = {}): Promise<SqlResult> {
    return this.run(parseOne(text, options), options)
  }

  async *script(text: string, options: ExecuteOptions = {}): AsyncGenerator<SqlResult> {
    yield* this.runAll(parseScript(text, options.params), options)
  }

  async *runAll(statements: readonly ParsedStatement[], options: ExecuteOptions): AsyncGenerator<SqlResult> {
    for (const parsed of statements) {
      const result = await this.run(parsed, options).catch((error: unknown) => {
        throw statements.length > 1 ? atStatement(error, parsed) : error
      })
      try {
        yield result
      } finally {
        await result.close()
      }
    }
  }

  async describe(text: string, options: ExecuteOptions = {}): Promise<SqlDescription> {
    const parsed = parseOne(text, options)
    const { statement } = parsed
    const { context, finish } = this.#begin(parsed, options)
    try {
      const handler = handlerOf(statement)
      const schema = handler.columns ?? structType([])
      const { parameters } = parsed
      const described = await guarded(context, async () => handler.describe?.(statement, context))
      return { command: statement.kind, schema, parameters, ...described }
    } finally {
      finish()
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    for (const controller of this.#running) controller.abort()
    await this.state.close()
  }

  async run(parsed: ParsedStatement, options: ExecuteOptions): Promise<SqlResult> {
    const { statement } = parsed
    const { context, finish } = this.#begin(parsed, options)
    try {
      const outcome = await guarded(context, async (discretion) => {
        const own = await (this.state.remote?.run(context) ?? handlerOf(statement).run(statement, context))
        return discretion?.outcome(own) ?? own
      })
      const result = toResult(statement.kind, outcome, { ...options, signal: context.signal }, finish)
      if (outcome.close) this.#gates.set(result, context.gate)
      return result
    } catch (error) {
      finish()
      throw error
    }
  }

  /** For a query that is read a page at a time. Throws if its user may no longer read it. */
  async confirm(result: SqlResult, signal: AbortSignal): Promise<void> {
    await this.#gates.get(result)?.confirm(signal)
  }

  #begin(parsed: ParsedStatement, options: ExecuteOptions): { context: StatementContext; finish: () => void } {
    checkExecuteOptions(options)
    if (this.#closed) throw new DeltaError('INVALID_ARGUMENT', 'The session is closed')
    throwIfAborted(options.signal)
    const controller = new AbortController()
    const abort = (): void => controller.abort(options.signal?.reason)
    options.signal?.addEventListener('abort', abort)
    this.#running.add(controller)
    const finish = (): void => {
      options.signal?.removeEventListener('abort', abort)
      this.#running.delete(controller)
    }
    return { context: new StatementContext(this.state, parsed, { ...options, signal: controller.signal }), finish }
  }
}

function checkExecuteOptions(options: ExecuteOptions): void {
  checkOptions('A statement', options, ['params', 'values'])
  const { params = {}, values = 'exact' } = options
  if (!Array.isArray(params) && !isRecord(params))
    throw new DeltaError('INVALID_ARGUMENT', 'params must be an object for :name markers, or an array for ? and $1')
  if (values !== 'exact' && values !== 'json')
    throw new DeltaError('INVALID_ARGUMENT', "values must be 'exact' or 'json'")
}

function parseOne(text: string, options: ExecuteOptions): ParsedStatement {
  const statements = parseScript(text, options.params)
  if (statements.length === 1) return statements[0]
  const advice = statements.length > 1 ? '; for several, use script' : ''
  throw new DeltaError('INVALID_ARGUMENT', `Expected one statement, not ${statements.length}${advice}`)
}

function atStatement(error: unknown, { statement, source }: ParsedStatement): unknown {
  if (!(error instanceof DeltaError) || error.code === 'SYNTAX_ERROR' || error.code === 'ABORTED') return error
  const { line } = positionOf(source)
  const message = `${statement.kind} at line ${line}: ${error.message}`
  return new DeltaError(error.code, message, { line, ...optionsOf(error), cause: error.cause })
}
