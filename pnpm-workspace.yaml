packages:
  - packages/*
  - apps/*
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
# Tests find every package here. The root cannot name them, as npm reads its manifest too when it installs from git.
publicHoistPattern:
  - siltlake
  - '@siltlake/*'
