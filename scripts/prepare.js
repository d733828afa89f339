// npm runs this when it installs `silt` from a git URL. pnpm runs it too, as part of the install that `setup.js` starts.
const { npm_config_user_agent: agent, npm_config_global: global, npm_config_location: location } = process.env

if (!agent?.startsWith('pnpm/')) {
  // npm passes --global on to the install that builds the clone, and the two then write to one folder.
  if (global === 'true' || location === 'global') {
    console.error(
      'npm cannot build a git URL with --global. In a clone, run: npm run setup && npm install --global ./apps/cli',
    )
    process.exit(1)
  }
  // These belong to the user's own install, and would send ours elsewhere.
  for (const name of Object.keys(process.env)) {
    if (/^npm_config_(prefix|global_prefix|local_prefix|omit|production)$/i.test(name)) delete process.env[name]
  }
  process.env.NODE_ENV = 'development'
  await import('./setup.js')
}
