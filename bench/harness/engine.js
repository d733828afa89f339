// Siltlake's process for one workload. engine.py is its twin for the peers.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
/** @import { Workload } from './types.js' */

/** @type {Workload} */
let workload
/** @type {(folder: string) => Promise<unknown>} */
let operation
/** @type {unknown} */
let result

/** @type {Record<string, (...args: any[]) => unknown>} */
const calls = {
  async load(name, params) {
    Object.assign(process.env, params.env)
    workload = (await import(`../workloads/${name}.js`)).default
    operation = await workload.load(params)
  },

  async run(folder) {
    // One run's result must not count towards the next one's time or memory.
    result = undefined
    globalThis.gc?.()
    const start = performance.now()
    result = await operation(folder)
    const seconds = (performance.now() - start) / 1000
    await workload.settle?.()
    return seconds
  },

  /** On Linux, getrusage starts from the size of the parent process. */
  peak() {
    if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS * 1024
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]) * 1024
  },

  outcome: (folder) => workload.outcome(result, folder),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { name, args } = JSON.parse(line)
  writeFileSync(3, `${JSON.stringify((await calls[name](...args)) ?? null)}\n`)
}
