import { serveOnS3 } from '../inputs/s3.js'
import scan from './scan.js'

/** @type {import('../harness/types.js').Workload} */
export default {
  ...scan,
  description: 'open and scan the table of scan on S3, with 20 ms added to each request',
  engines: [
    { name: 'Siltlake', target: 1 },
    { name: 'delta-rs', peer: 'scan', baseline: true },
  ],
  serve: serveOnS3,
}
