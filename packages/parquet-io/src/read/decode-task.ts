export { decodeRowGroup as run } from './decode.ts'
