export { type FileSelector, rewriteFiles, type RewriteFilesOptions } from './reorg.ts'
export { cubeColumns, cubeOf, isClusteredOtherwise } from './plan-clustering.ts'
