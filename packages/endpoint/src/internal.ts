export type * from './console/shapes.ts'
