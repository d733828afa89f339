export * from './location.ts'
export * from './paths.ts'
