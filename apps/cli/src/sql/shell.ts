import { createInterface, type Interface } from 'node:readline/promises'
import type { SqlParams } from '@siltlake/sql'
import { complete, isComplete, onOneLine, type OpenSession } from '@siltlake/sql/internal'
import type { Context } from '../context.ts'
import { escapeControls } from '../output/escape.ts'
import { formatError } from '../output/messages.ts'
import { ClosedPipe } from '../output/terminal.ts'
import { HISTORY_SIZE, loadHistory, saveEntry } from './history.ts'
import { printScript } from './results.ts'

const HELP = `End a statement with a semicolon. Tab completes, and the up arrow recalls.
Ctrl-C cancels a statement; Ctrl-D or exit leaves. Try SHOW TABLES; or DESCRIBE name;
`
const LEAVE = /^\s*(?:exit|quit|\\q)\s*;?\s*$/i
const ASK_HELP = /^\s*(?:help|\\\?)\s*;?\s*$/i

/** Reads statements from the keyboard and runs them, until the user leaves. */
export async function runShell(context: Context, session: OpenSession, params: SqlParams): Promise<void> {
  const shell = new Shell(context, session, params, await loadHistory())
  process.stderr.write(HELP)
  await shell.run()
}

class Shell {
  readonly #context: Context
  readonly #session: OpenSession
  readonly #params: SqlParams
  readonly #reader: Interface
  /** Whole statements, newest first. */
  readonly #history: string[]
  /** The reader's own list, to which it adds every line. */
  #recalled: string[] = []
  /** The lines of a statement that has no semicolon yet. */
  #pending = ''
  /** How many lines have been typed or pasted, and how many of them Ctrl-C has given up. */
  #typed = 0
  #dropped = 0
  #running: AbortController | undefined
  #closed = false

  constructor(context: Context, session: OpenSession, params: SqlParams, history: string[]) {
    this.#context = context
    this.#session = session
    this.#params = params
    this.#history = history
    this.#reader = createInterface({
      input: process.stdin,
      output: process.stderr,
      history: [...history],
      historySize: HISTORY_SIZE,
      completer: (line) => this.#complete(line),
      signal: context.terminal.signal,
    })
    this.#reader.on('history', (lines) => (this.#recalled = lines))
    this.#reader.on('line', () => this.#typed++)
    this.#reader.on('SIGINT', () => this.#interrupt())
    this.#reader.on('close', () => (this.#closed = true))
  }

  async run(): Promise<void> {
    const { signal } = this.#context.terminal
    signal.addEventListener('abort', () => this.#running?.abort())
    try {
      this.#prompt()
      let taken = 0
      for await (const line of this.#reader) {
        if (++taken <= this.#dropped) continue
        if (signal.aborted || (this.#pending === '' && LEAVE.test(line))) return
        await this.#take(line)
        this.#prompt()
      }
      process.stderr.write(this.#pending === '' ? '\n' : '\nThe last statement had no semicolon, and was not run\n')
    } finally {
      this.#reader.close()
    }
  }

  #prompt(): void {
    if (this.#closed) return
    const name = escapeControls(this.#session.state.currentSchema)
    this.#reader.setPrompt(this.#pending === '' ? `${name}> ` : `${'.'.repeat(name.length)}> `)
    this.#reader.prompt(true)
  }

  async #take(line: string): Promise<void> {
    if (this.#pending === '' && ASK_HELP.test(line)) return void process.stderr.write(HELP)
    this.#pending += `${line}\n`
    if (!isComplete(this.#pending)) return
    const text = this.#pending
    this.#pending = ''
    await Promise.all([this.#execute(text), this.#remember(onOneLine(text))])
  }

  async #remember(entry: string | undefined): Promise<void> {
    if (entry === undefined) return
    const isNew = entry !== this.#history[0]
    if (isNew) this.#history.unshift(entry)
    this.#recalled.splice(0, Infinity, ...this.#history.slice(0, HISTORY_SIZE))
    if (isNew) await saveEntry(entry)
  }

  async #execute(text: string): Promise<void> {
    const { signal } = (this.#running = new AbortController())
    const { terminal, operation } = this.#context
    try {
      await printScript(this.#context, this.#session, text, { ...operation, signal, params: this.#params })
      await terminal.write('')
    } catch (error) {
      if (error instanceof ClosedPipe || terminal.signal.aborted) throw error
      await terminal.write('')
      process.stderr.write(formatError(error, false))
    } finally {
      this.#running = undefined
    }
  }

  #interrupt(): void {
    this.#dropped = this.#typed
    if (this.#running) return this.#running.abort()
    this.#pending = ''
    this.#reader.write(null, { ctrl: true, name: 'e' })
    this.#reader.write(null, { ctrl: true, name: 'u' })
    process.stderr.write('^C\n')
    this.#prompt()
  }

  async #complete(line: string): Promise<[string[], string]> {
    const after = this.#reader.line.slice(line.length)
    const { word, candidates } = await complete(this.#session.state, this.#pending + line, after).catch(() => ({
      word: '',
      candidates: [],
    }))
    return [candidates.filter((candidate) => escapeControls(candidate) === candidate), word]
  }
}
