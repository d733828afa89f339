// Draws the README's chart, docs/benchmarks.svg, from the ratios in docs/benchmarks.md: node bench/chart.js
import { readFileSync, writeFileSync } from 'node:fs'

/** The start of a row's "Work" cell, and its label. */
const HEADLINES = [
  ['1% of every file, with', 'DELETE, with deletion vectors'],
  ['Upsert 50,000 ids, with', 'MERGE, with deletion vectors'],
  ['1,000 appends', '1,000 small appends'],
  ['10 files into one', 'Compact large files'],
  ['List the files of 2,000', 'Open a long log'],
  ['Arrow in memory', 'Write 5 million rows'],
  ['By two columns', 'Z-order'],
  ['1,000 files into one', 'Compact small files'],
  ['All of it back', 'Scan 5 million rows'],
]
const [LEFT, UNIT, ROW, TOP] = [220, 220, 26, 44]

const docs = new URL('../docs/', import.meta.url)
const rows = readFileSync(new URL('benchmarks.md', docs), 'utf8')
  .split('\n')
  .map((line) => line.split('|').map((cell) => cell.trim()))
const bars = HEADLINES.map(([work, label]) => {
  const row = rows.find((cells) => cells[2]?.startsWith(work))
  if (!row) throw new Error(`docs/benchmarks.md has no row for '${work}'`)
  return { label, ratio: Number(row[5]) }
}).sort((a, b) => a.ratio - b.ratio)

const width = Math.ceil(LEFT + UNIT * Math.max(1.5, ...bars.map(({ ratio }) => ratio)) + 60)
const height = TOP + bars.length * ROW + 12
const shapes = bars.flatMap(({ label, ratio }, index) => {
  const [y, length] = [TOP + index * ROW, Math.round(ratio * UNIT)]
  return [
    `<text x="${LEFT - 10}" y="${y + 14}" text-anchor="end">${label}</text>`,
    `<rect x="${LEFT}" y="${y}" width="${length}" height="19" rx="2" fill="${ratio <= 1 ? '#1f7a8c' : '#c8743c'}"/>`,
    `<text x="${LEFT + length + 6}" y="${y + 14}">${ratio.toFixed(2)}</text>`,
  ]
})
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="13" fill="#24292f">`,
  `<rect width="${width}" height="${height}" rx="6" fill="#fff"/>`,
  `<text x="12" y="24" font-weight="bold">Time over delta-rs's on 2 cores; less is better</text>`,
  `<path d="M${LEFT + UNIT} ${TOP - 12}V${height - 8}" stroke="#999" stroke-dasharray="3 3"/>`,
  `<text x="${LEFT + UNIT}" y="24" text-anchor="middle" fill="#666">delta-rs</text>`,
  ...shapes,
  '</svg>\n',
]
writeFileSync(new URL('benchmarks.svg', docs), svg.join('\n'))
