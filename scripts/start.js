// Runs `silt` in the folder that `npm start` was typed in; with no arguments, the demo.
if (process.argv.length === 2) process.argv.push('demo')
process.chdir(process.env.INIT_CWD ?? '.')
await import('../apps/cli/dist/main.js')
