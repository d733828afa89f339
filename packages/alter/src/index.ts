/**
 * Changes to a table's properties, columns, constraints and features. Only dropping a feature may rewrite data files.
 * @module @siltlake/alter
 */
export { addColumns, type AddColumnsOptions } from './add-columns.ts'
export { alterColumn, type ColumnChange } from './alter-column.ts'
export type { DropOptions } from './alteration.ts'
export { clusterBy } from './cluster-by.ts'
export type { ColumnName, ColumnPosition } from './column-path.ts'
export { addConstraint, dropConstraint } from './constraints.ts'
export { dropFeature, type DropFeatureOptions, type DropFeatureResult } from './drop-feature/drop-feature.ts'
export { addFeature, setComment, setProperties, unsetProperties } from './properties.ts'
export { dropColumns, renameColumn } from './rename-and-drop.ts'
