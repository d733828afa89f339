import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { startNode, startPython } from './processes.js'
/** @import { Check, Engine, EngineReport, Outcome, Remote, Report, Workload } from './types.js' */

const RUNS = 5
/** Up to this scale a workload is only being checked, and one run after the warm-up will do. */
const CHECKING_SCALE = 0.01
/** How much larger than the baseline's a written table may be. */
const SIZE_TARGET = 1.1

/**
 * Runs a workload's engines in turn, each in its own process, and compares what they made.
 *
 * @param {string} name
 * @param {{ folder: string, scale: number, tables: Remote }} context
 * @returns {Promise<Report>}
 */
export async function measure(name, { folder, scale, tables }) {
  /** @type {Workload} */
  const workload = (await import(`../workloads/${name}.js`)).default
  const input = join(folder, 'input')
  mkdirSync(input, { recursive: true })
  const params = await workload.prepare({ folder: input, scale, tables })
  const entrants = workload.engines.map((engine, index) => ({
    engine,
    remote: engine.peer ? startPython('engine') : startNode(),
    output: join(folder, `output-${index}`),
    runs: /** @type {number[]} */ ([]),
    counts: /** @type {number[]} */ ([]),
  }))

  /** @type {Omit<EngineReport, 'checks'>[]} */
  const measured = []
  const service = await workload.serve?.(params)
  try {
    for (const { engine, remote } of entrants) {
      await remote.call('load', engine.peer ?? name, { ...params, ...service?.params, ...engine.params })
    }
    const [warmUps, counted] = workload.once ? [0, 1] : [1, scale > CHECKING_SCALE ? RUNS : 1]
    for (let round = -warmUps; round < counted; round++) {
      for (const { engine, remote, output, runs, counts } of entrants) {
        rmSync(output, { recursive: true, force: true })
        if (workload.copy) cpSync(workload.copy({ ...params, ...engine.params }), output, { recursive: true })
        else mkdirSync(output)
        // Otherwise an engine's own fsync would wait for the copy, and for what the last engine left unsynced.
        spawnSync('sync')
        const seconds = await remote.call('run', output)
        const requests = service?.takeRequests()
        if (round < 0) continue
        runs.push(seconds)
        if (requests !== undefined) counts.push(requests)
      }
    }
    for (const { engine, remote, output, runs, counts } of entrants) {
      const peakBytes = await remote.call('peak')
      const outcome = await remote.call('outcome', output)
      await remote.stop()
      const layout = workload.skipping && (await tables.call('layout', outcome.table, workload.skipping.ranges))
      measured.push({
        name: engine.name,
        runs,
        seconds: median(runs),
        peakBytes,
        requests: service && median(counts),
        layout,
        ...(await digestOf(outcome, tables)),
      })
    }
  } finally {
    await Promise.all(entrants.map(({ remote }) => remote.stop()))
    await service?.stop()
  }

  const baseline = measured.find((_, index) => workload.engines[index].baseline)
  const expected = baseline?.digest ?? JSON.stringify(params.expected)
  return {
    name,
    description: workload.description,
    engines: measured.map((own, i) =>
      judge(
        workload.engines[i],
        own,
        measured.find(({ name }) => name === workload.engines[i].against) ?? baseline,
        workload.memoryLimit?.(scale),
        workload.skipping?.least,
      ),
    ),
    mismatches: measured
      .filter(({ digest }) => digest !== expected)
      .map((own) => `${own.name} gave ${own.digest}, not ${expected}`),
  }
}

/** @param {number[]} values */
function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

/**
 * @param {Outcome} outcome
 * @param {Remote} tables
 * @returns {Promise<Pick<EngineReport, 'digest' | 'tableBytes' | 'limits' | 'figures'>>}
 */
async function digestOf(outcome, tables) {
  return 'value' in outcome
    ? {
        digest: JSON.stringify(outcome.value),
        tableBytes: outcome.bytes,
        limits: outcome.limits,
        figures: outcome.figures,
      }
    : tables.call('digest', outcome)
}

/**
 * @param {Engine} engine
 * @param {Omit<EngineReport, 'checks'>} own
 * @param {Omit<EngineReport, 'checks'> | undefined} baseline
 * @param {number | undefined} memoryLimit
 * @param {number | undefined} leastSkipped
 * @returns {EngineReport}
 */
function judge({ target, sizeTarget = SIZE_TARGET }, own, baseline, memoryLimit, leastSkipped) {
  const ratio = baseline && own.seconds / baseline.seconds
  const size = own.tableBytes && baseline?.tableBytes && own.tableBytes / baseline.tableBytes
  /** @type {[Check['name'], number | undefined, number | undefined][]} */
  const candidates = [
    ['time', ratio, target],
    ['size', size, target && sizeTarget],
    ['requests', own.requests, target && baseline?.requests],
    ['memory', own.peakBytes, memoryLimit],
  ]
  const checks = candidates.flatMap(([name, value, limit]) =>
    value && limit ? [{ name, value, limit, met: value <= limit }] : [],
  )
  for (const measured of own.limits ?? []) checks.push({ ...measured, met: measured.value <= measured.limit })
  if (target && leastSkipped) {
    const [value, peer] = [own, baseline].map((engine) => Math.min(...Object.values(engine?.layout?.skipped ?? [0])))
    const limit = Math.max(leastSkipped, peer)
    checks.push({ name: 'skipped', value, limit, met: value >= limit })
  }
  return { ...own, ratio, checks }
}
