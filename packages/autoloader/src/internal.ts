export { runLoad } from './load.ts'
export type { LoaderOptions } from './options.ts'
