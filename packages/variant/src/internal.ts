export * from './from-column.ts'
