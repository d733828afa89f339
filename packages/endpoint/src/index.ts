/**
 * Serves a workspace's tables to SQL clients, over the PostgreSQL wire protocol and HTTP.
 * @module @siltlake/endpoint
 */
export type { EndpointLimits } from './limits.ts'
export { type Endpoint, serve, type ServeOptions } from './serve.ts'
