export { changeActions, feedFiles } from './commit-changes.ts'
export * from './feed-schema.ts'
export * from './feed.ts'
export * from './range.ts'
