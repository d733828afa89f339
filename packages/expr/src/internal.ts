export { columnRef } from './bind/access.ts'
export { bind, type BindOptions, bindPredicate, bindSelect, castTo } from './bind/bind.ts'
export type { NamedExpr } from './bind/binder.ts'
export type { Params } from './bind/params.ts'
export { argsOf, type Bound, literal, referencedPaths } from './bound.ts'
export { evaluate, isDeterministic, matchingRows } from './evaluate/evaluate.ts'
export { GREATER, LESS, rowOrder } from './evaluate/ordering.ts'
export { functionNames } from './functions/registry.ts'
export { allOf, and, anyOf, conjuncts, isTrue, not, or } from './predicates.ts'
export { compilePruner, type PathStats, type Pruner } from './prune.ts'
export { type Expr, referencedNames, type SelectItem } from './syntax/ast.ts'
export { parseWhole, TokenCursor } from './syntax/cursor.ts'
export { readDataType } from './syntax/data-type.ts'
export {
  parseColumnPaths,
  parseExpression,
  parseSelectList,
  readExpression,
  readSelectItem,
} from './syntax/expression.ts'
export { parseDataType, parseSchema, readColumnDefinition } from './syntax/schema.ts'
export { type Token, tokenize, type TokenKind } from './syntax/tokens.ts'
export { sqlTypeName } from './types/sql-types.ts'
