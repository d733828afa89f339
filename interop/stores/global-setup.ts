import type { TestProject } from 'vitest/node'
import { startAzure, startGcs, startS3 } from './servers.js'

export type Cloud = 's3' | 'azure' | 'gcs'

declare module 'vitest' {
  interface ProvidedContext {
    servers: Record<Cloud, { url: string; endpoint: string; env: Record<string, string> }>
  }
}

export default async function setup(project: TestProject) {
  const servers = await Promise.all([startS3(), startAzure(), startGcs()])
  const [s3, azure, gcs] = servers.map(({ url, endpoint, env }) => ({ url, endpoint, env }))
  project.provide('servers', { s3, azure, gcs })
  return () => Promise.all(servers.map((server) => server.stop()))
}
