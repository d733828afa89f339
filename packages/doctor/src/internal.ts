export { FileSample, readShare } from './sample.ts'
