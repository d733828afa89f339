// Installs and builds the workspace with nothing but Node and npm. Prints only to stderr, so `npm start` can be piped.
import { pnpm } from './pnpm.js'

if (process.stderr.isTTY) process.stderr.write('Installing and building (the first run takes a minute or two)\n')
pnpm('install', '--frozen-lockfile', '--config.confirmModulesPurge=false')
pnpm('exec', 'turbo', 'run', 'build', '--output-logs=errors-only')
