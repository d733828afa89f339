export * from './capabilities.ts'
export * from './location.ts'
export * from './paths.ts'
