packages:
  - packages/*
  - apps/*
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
