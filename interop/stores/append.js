// One of several writers: node append.js TABLE WRITER COUNT. It starts when its input ends, and prints its versions.
import { text } from 'node:stream/consumers'
import { deltaTable, write } from 'siltlake'

const [location, writer, count] = process.argv.slice(2)
const table = deltaTable(location)
await table.snapshot()
console.log('ready')
await text(process.stdin)
for (let step = 0n; step < Number(count); step++) {
  const { version, warnings } = await write(table, [{ writer, step }])
  if (warnings.length > 0) throw new Error(warnings[0].message)
  console.log(version)
}
