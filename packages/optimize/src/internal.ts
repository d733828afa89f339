export { rewriteFiles, type RewriteFilesOptions } from './reorg.ts'
export { variantFormsOf } from './reorg-purposes.ts'
export { cubeColumns, cubeOf, isClusteredOtherwise } from './plan-clustering.ts'
