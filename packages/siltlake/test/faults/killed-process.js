// Works on a table until it is killed, and prints each batch that has landed: node killed-process.js <table> <name>
import { writeSync } from 'node:fs'
import { checkpoint, deltaTable, merge, optimize, vacuum, write } from 'siltlake'

const [location, name] = process.argv.slice(2)
const table = deltaTable(location)

/** Three rows over two files. An odd batch also adds 1 to the tally that all writers share. */
function addBatch(number) {
  const rows = [0, 1, 2].map((row) => ({ batch: `${name} ${number}`, part: row % 2, n: number % 2 }))
  if (number % 2 === 0) return write(table, rows)
  return merge(table, [...rows, { batch: 'tally', part: 0, n: 1 }], {
    on: 't.batch = s.batch',
    whenMatched: [{ update: { n: 't.n + s.n' } }],
    whenNotMatched: [{ insert: '*' }],
  })
}

const UPKEEP = [optimize, checkpoint, optimize, vacuum]

for (let number = 0; ; number++) {
  try {
    await (name.startsWith('compactor') ? UPKEEP[number % UPKEEP.length](table) : addBatch(number))
    writeSync(1, `landed ${name} ${number}\n`)
  } catch (error) {
    if (!error.code?.startsWith('CONCURRENT_')) throw error
    writeSync(1, `lost ${name} ${number}\n`)
  }
}
