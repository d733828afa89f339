export { Scope } from './clauses/scope.ts'
export * from './merge/join-condition.ts'
