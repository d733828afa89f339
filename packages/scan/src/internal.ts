export * from './open-file.ts'
export * from './query.ts'
export * from './read-files.ts'
export * from './table-scan.ts'
