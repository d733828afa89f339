export { type FileSelector, rewriteFiles, type RewriteFilesOptions } from './reorg.ts'
