export { encodeBatches } from './encode.ts'
export { type OpenedFiles, openFiles } from './open.ts'
export { FORMATS } from './options.ts'
export { cellFormatter, jsonFormatter } from './text/format.ts'
