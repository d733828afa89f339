/** Keys of a field's metadata that the protocol or Spark gives a meaning. */
export const FIELD_KEYS = {
  comment: 'comment',
  default: 'CURRENT_DEFAULT',
  generatedAs: 'delta.generationExpression',
  invariant: 'delta.invariants',
  identityStart: 'delta.identity.start',
  identityStep: 'delta.identity.step',
  identityHighWaterMark: 'delta.identity.highWaterMark',
  identityAllowsInsert: 'delta.identity.allowExplicitInsert',
  columnId: 'delta.columnMapping.id',
  physicalName: 'delta.columnMapping.physicalName',
  nestedIds: 'delta.columnMapping.nested.ids',
  typeChanges: 'delta.typeChanges',
  /** The declared type, such as `varchar(10)`, of a column that holds CHAR or VARCHAR. */
  charType: '__CHAR_VARCHAR_TYPE_STRING',
  /** Never in a log: the id that a field has, or gets, in a Parquet file. */
  parquetId: 'parquet.field.id',
  /** Never in a log: the same for the elements, keys and values inside a field, by paths such as `value.element`. */
  parquetNestedIds: 'parquet.field.nested.ids',
  /** Never in a log: marks a struct to be written to Parquet as a shredded variant. */
  shreddedVariant: 'siltlake.variant.shredded',
  /** Never in a log: marks a struct of parts, each named by a path, to be read from one variant in Parquet. */
  variantPaths: 'siltlake.variant.paths',
} as const
