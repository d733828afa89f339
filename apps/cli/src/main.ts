import { constants } from 'node:os'
import { formatError, UsageError } from './output/messages.ts'
import { ClosedPipe, processTerminal } from './output/terminal.ts'
import { formatIn, runProgram } from './program.ts'
import { widenThreadPool } from './thread-pool.ts'

/** How long an interrupted command has to clean up. */
const GRACE_MILLIS = 5000

// It is about later releases of the SDK, and `silt` pins its own.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true'

const args = process.argv.slice(2)
if (args.includes('serve')) widenThreadPool()
const asJson = /^jsonl?$/.test(formatIn(args) ?? '')
const controller = new AbortController()
const terminal = processTerminal(controller.signal, asJson)

function fail(error: unknown): void {
  if (controller.signal.aborted && !isUnknownCommit(error)) return
  if (error instanceof ClosedPipe) return
  terminal.tell(formatError(error, asJson))
  process.exitCode = error instanceof UsageError ? 2 : 1
}

/** The one failure that is still news after Ctrl-C. */
function isUnknownCommit(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === 'COMMIT_UNKNOWN'
}

function finish(): void {
  terminal.endProgress()
  if (!controller.signal.aborted) return
  // Dying of the signal, after every other exit handler, tells a calling shell to stop its loop too.
  const signal = controller.signal.reason as NodeJS.Signals
  process.removeAllListeners(signal).once('exit', () => process.kill(process.pid, signal))
  process.exit(128 + constants.signals[signal])
}

// A repeated signal does not cut the clean-up short, because npm passes on a Ctrl-C that its child has had already.
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.on(signal, () => {
    controller.abort(signal)
    setTimeout(finish, GRACE_MILLIS)
  })
}

process.on('uncaughtException', (error) => {
  fail(error)
  finish()
  process.exit()
})

void runProgram(args, terminal).catch(fail).then(finish)
