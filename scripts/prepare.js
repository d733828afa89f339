// npm runs this when it installs `silt` from a git URL. pnpm runs it too, as part of the install that `setup.js` starts.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  // These belong to the user's own install, and would send ours elsewhere.
  for (const name of Object.keys(process.env)) {
    if (/^npm_config_(global|location|prefix|global_prefix|local_prefix|omit|production)$/i.test(name))
      delete process.env[name]
  }
  process.env.NODE_ENV = 'development'
  await import('./setup.js')
}
