/** @import { Check, Report } from './types.js' */

/** @param {number} bytes */
function mebibytes(bytes) {
  return `${Math.round(bytes / 2 ** 20)} MiB`
}

/** @param {Check} check */
function formatCheck({ name, value, limit, met }) {
  const [actual, most] = name === 'memory' ? [value, limit].map(mebibytes) : [value.toFixed(2), limit]
  return met ? `met: ${name} ${actual} ≤ ${most}` : `MISSED: ${name} ${actual} > ${most}`
}

/** @param {Report} report */
export function formatReport({ name, description, engines, mismatches }) {
  const rows = [
    ['engine', 'time', 'peak', 'ratio', 'target'],
    ...engines.map((engine) => [
      engine.name,
      `${engine.seconds.toFixed(3)} s`,
      mebibytes(engine.peakBytes),
      engine.ratio?.toFixed(2) ?? '',
      engine.checks.map(formatCheck).join('; '),
    ]),
  ]
  const nameWidth = Math.max(...rows.map(([engine]) => engine.length))
  const lines = rows.map(([engine, time, peak, ratio, target]) =>
    `  ${engine.padEnd(nameWidth)} ${time.padStart(10)} ${peak.padStart(10)} ${ratio.padStart(7)}  ${target}`.trimEnd(),
  )
  return [`${name}: ${description}`, ...lines, `  results ${mismatches.length > 0 ? 'DIFFER' : 'agree'}`].join('\n')
}
