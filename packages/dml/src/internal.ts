export { Scope } from './clauses/scope.ts'
export * from './merge/join-condition.ts'
export { stored } from './clauses/assignments.ts'
export { mergeAs } from './merge/merge.ts'
