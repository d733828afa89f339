/** @import { Check, Report } from './types.js' */

/** @param {number} bytes */
function mebibytes(bytes) {
  return `${Math.round(bytes / 2 ** 20)} MiB`
}

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`
}

/** @param {Check} check */
function formatCheck({ name, value, limit, met }) {
  if (name === 'skipped')
    return `${met ? 'met' : 'MISSED'}: skipped ${percent(value)} ${met ? '≥' : '<'} ${percent(limit)}`
  if (name === 'requests') return `${met ? 'met' : 'MISSED'}: requests ${value} ${met ? '≤' : '>'} ${limit}`
  const [actual, most] =
    name === 'memory' ? [value, limit].map(mebibytes) : [value.toFixed(limit < 0.2 ? 3 : 2), Number(limit.toFixed(3))]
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
  for (const { name: engine, layout, figures } of engines) {
    const measured = Object.entries(figures ?? {}).map(([figure, value]) => `${figure} ${value.toFixed(0)}`)
    if (figures) lines.push(`  ${engine}: ${measured.join('; ')}`)
    if (!layout) continue
    const shares = Object.entries(layout.skipped).map(([column, share]) => `${percent(share)} by ${column}`)
    lines.push(`  ${engine} made ${layout.files} files; a 1% range skips ${shares.join(', ')}`)
  }
  return [`${name}: ${description}`, ...lines, `  results ${mismatches.length > 0 ? 'DIFFER' : 'agree'}`].join('\n')
}
