import { execFileSync, spawn } from 'node:child_process'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
/** @import { ChildProcess } from 'node:child_process' */
/** @import { Readable } from 'node:stream' */
/** @import { Remote } from './types.js' */

export const ROOT = join(import.meta.dirname, '../..')

/** @type {Set<ChildProcess>} */
const running = new Set()
/** @type {string | undefined} */
let interpreter

/** The Python that has the peers, which are installed on first use. */
export function python() {
  interpreter ??= execFileSync('bash', [join(ROOT, 'interop/setup'), 'python'], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }).trim()
  return interpreter
}

/** @param {'tables' | 'engine'} module */
export function startPython(module) {
  return remote(() => [python(), '-B', '-m', `harness.${module}`])
}

export function startNode() {
  return remote(() => [process.execPath, '--expose-gc', 'harness/engine.js'])
}

export function stopAll() {
  for (const child of running) child.kill('SIGKILL')
}

/**
 * Starts on the first call. Calls go out as JSON lines on stdin, and answers come on descriptor 3, so that whatever an
 * engine prints cannot garble them.
 *
 * @param {() => string[]} command
 * @returns {Remote}
 */
function remote(command) {
  /** @type {ReturnType<typeof launch> | undefined} */
  let started
  return {
    async call(name, ...args) {
      const { child, answers, ended } = (started ??= launch(command()))
      child.stdin?.write(`${JSON.stringify({ name, args })}\n`)
      const answer = await answers.next()
      if (!answer.done) return JSON.parse(answer.value)
      started = undefined
      throw new Error(`${child.spawnargs.join(' ')} ended with ${await ended} during '${name}'`)
    },
    async stop() {
      started?.child.stdin?.end()
      await started?.ended
    },
  }
}

/** @param {string[]} command */
function launch([program, ...args]) {
  const child = spawn(program, args, { cwd: join(ROOT, 'bench'), stdio: ['pipe', 2, 2, 'pipe'] })
  running.add(child)
  // A process that has died is reported by the call that gets no answer.
  child.stdin?.on('error', () => {})
  /** @type {Promise<string>} */
  const ended = new Promise((resolve) => {
    child.on('error', ({ message }) => resolve(message))
    child.on('exit', (code, signal) => (running.delete(child), resolve(signal ?? `exit code ${code}`)))
  })
  const answers = createInterface({ input: /** @type {Readable} */ (child.stdio[3]) })[Symbol.asyncIterator]()
  return { child, answers, ended }
}
