// Run where no file may pass 64 KiB. Prints the outcome of each step: node full-disk-process.js <table>
import { checkpoint, clone, deltaTable, merge, optimize, update, write } from 'siltlake'

const [location] = process.argv.slice(2)
const table = deltaTable(location)
const noise = (length) => Array.from({ length: length / 36 }, () => crypto.randomUUID()).join('')
const rows = (count, length) => Array.from({ length: count }, (_, at) => ({ id: 1000 + at, text: noise(length) }))
const tight = deltaTable(location, { config: { 'silt.memory.limit': '1m' } })

const steps = {
  'a data file': () => write(table, rows(3000, 720)),
  'a commit': () => write(table, rows(1, 36), { userMetadata: noise(100_000) }),
  'a rewritten file': () => update(table, { set: { text: 'upper(text)' } }),
  'a compacted file': () => optimize(table),
  'a checkpoint': () => checkpoint(table),
  'a copy': () => clone(table, `${location}/../copy`),
  'a spill': () => merge(tight, rows(3000, 720), { on: 't.id = s.id', whenMatched: [{ delete: true }] }),
  'a small append': () => write(table, [{ id: -1, text: 'fits' }]),
}

const outcomes = {}
for (const [name, step] of Object.entries(steps)) {
  outcomes[name] = await step().then(
    ({ warnings }) => `landed ${warnings.map(({ code }) => code).join()}`,
    (error) => `${error.name} ${error.code}: ${error.message}`,
  )
}
console.log(JSON.stringify(outcomes))
