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
export { bindPart } from './bind/bind.ts'
export { type Call, childrenOf } from './bound.ts'
export { checkNesting } from './limits.ts'
export { callOf, textOf } from './syntax/ast.ts'
export type { Grammar } from './syntax/cursor.ts'
export { readCastType } from './syntax/data-type.ts'
export { display, outputName } from './syntax/display.ts'
export { readArgument, readValue } from './syntax/expression.ts'
export { checkOrderable, commonType, comparableType } from './types/common-type.ts'
export { intervalType, sameSqlType, unitsOf } from './types/sql-types.ts'
export { paramLiteral } from './bind/params.ts'
