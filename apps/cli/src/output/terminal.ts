import { fstatSync } from 'node:fs'
import type { Progress, Warning } from '@siltlake/core'
import { formatWarning } from './messages.ts'
import { ProgressBar } from './progress.ts'
import { COLOURED, PLAIN, type Style } from './style.ts'

/** Where a command's results, warnings and progress go. */
export interface Terminal {
  /** Whether results go to a screen rather than a file or a pipe. */
  readonly interactive: boolean
  readonly style: Style
  /** Aborted by Ctrl-C. */
  readonly signal: AbortSignal
  /** Absent when nobody would see it. */
  readonly onProgress?: (progress: Progress) => void
  /** Resolves once the reader has taken the data, so a slow reader slows the command. */
  write(data: string | Uint8Array): Promise<void>
  warn(warnings: readonly Warning[]): void
}

export interface ProcessTerminal extends Terminal {
  /** Writes to stderr. */
  tell(text: string): void
  endProgress(): void
}

/** The reader has all that it wants, as `head` does. */
export class ClosedPipe extends Error {}

export function processTerminal(signal: AbortSignal, asJson: boolean): ProcessTerminal {
  const { stdout, stderr, env } = process
  // A failure of stdout reaches the write that met it, and one of stderr has nowhere to be told.
  for (const stream of [stdout, stderr]) stream.on('error', () => {})
  const capable = env.TERM !== 'dumb'
  const bar = stderr.isTTY && capable ? new ProgressBar(stderr) : undefined
  const tell = (text: string): void => {
    bar?.clear()
    stderr.write(text)
  }
  return {
    interactive: stdout.isTTY === true,
    style: stdout.isTTY && capable && !env.NO_COLOR ? COLOURED : PLAIN,
    signal,
    onProgress: bar && ((progress) => bar.update(progress)),
    write(data) {
      // What goes into a pipe may reach the same screen at any moment, and a bar would tear it.
      if (stdout.isTTY) bar?.clear()
      else if (bar && !fstatSync(stdout.fd).isFile()) bar.end()
      return send(stdout, data, signal)
    },
    warn: (warnings) => warnings.forEach((warning) => tell(formatWarning(warning, asJson))),
    tell,
    endProgress: () => bar?.end(),
  }
}

/** Still writes after an interruption, so that a change which has committed is reported, but does not wait. */
function send(stream: NodeJS.WriteStream, data: string | Uint8Array, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const interrupt = (): void => reject(new Error('Interrupted'))
    signal.addEventListener('abort', interrupt)
    stream.write(data, (error?: NodeJS.ErrnoException | null) => {
      signal.removeEventListener('abort', interrupt)
      if (!error) return resolve()
      if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return reject(new ClosedPipe())
      const failure = new Error(`Cannot write the output: ${error.message}`)
      reject(Object.assign(failure, { code: 'STORAGE_FAILED', retryable: false }))
    })
    if (signal.aborted) interrupt()
  })
}
