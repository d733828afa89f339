// npm run bench -- [workload...] [--scale N] [--json]
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { measure } from './harness/measure.js'
import { startPython, stopAll } from './harness/processes.js'
import { formatReport } from './harness/report.js'

const WORKLOADS = readdirSync(join(import.meta.dirname, 'workloads'))
  .map((file) => file.replace(/\.js$/, ''))
  .sort()
const USAGE = `Usage: npm run bench -- [workload...] [--scale N] [--json]\nWorkloads: ${WORKLOADS.join(', ')}`

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { scale: { type: 'string', default: '1' }, json: { type: 'boolean' }, help: { type: 'boolean' } },
    })
    const scale = Number(values.scale)
    const unknown = positionals.find((name) => !WORKLOADS.includes(name))
    if (unknown !== undefined) throw new Error(`There is no workload '${unknown}'`)
    if (!(scale > 0 && scale < Infinity)) throw new Error(`--scale must be a number above 0, not '${values.scale}'`)
    return { ...values, scale, names: positionals.length > 0 ? [...new Set(positionals)] : WORKLOADS }
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n${USAGE}`)
    process.exit(2)
  }
}

const { names, scale, json, help } = readArguments()
if (help) {
  console.log(USAGE)
  process.exit(0)
}

const scratch = mkdtempSync(join(tmpdir(), 'siltlake-bench-'))
process.on('exit', () => {
  stopAll()
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
})
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143))

const machine = { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version }
if (!json) console.log(`Scale ${scale} on ${machine.cores} cores of ${machine.cpu}, Node ${machine.node}`)
const tables = startPython('tables')
const reports = []
for (const name of names) {
  const folder = join(scratch, name)
  try {
    const report = await measure(name, { folder, scale, tables })
    reports.push(report)
    if (!json) console.log(`\n${formatReport(report)}`)
    for (const mismatch of report.mismatches) console.error(`${name}: RESULTS DIFFER: ${mismatch}`)
    if (report.mismatches.length > 0) process.exitCode = 1
  } catch (error) {
    console.error(`${name} failed:`, error)
    process.exitCode = 1
  }
  rmSync(folder, { recursive: true, force: true })
}
await tables.stop()
if (json) console.log(JSON.stringify({ scale, machine, workloads: reports }, null, 2))
