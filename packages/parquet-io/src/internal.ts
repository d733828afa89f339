export * from './codecs/index.ts'
export * from './write/index.ts'
