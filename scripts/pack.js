// npm run pack -- FOLDER: a tarball of each published package. Only pnpm turns `workspace:` into versions.
import { resolve } from 'node:path'
import { pnpm } from './pnpm.js'

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: npm run pack -- FOLDER')
  process.exit(2)
}
const filters = ['./packages/*', '@siltlake/cli', '!@siltlake/testkit'].flatMap((filter) => ['--filter', filter])
pnpm(...filters, 'pack', '--pack-destination', resolve(process.env.INIT_CWD ?? '.', folder))
