import type { Cluster } from '@siltlake/spark/internal'
import { type Command, Option } from 'commander'
import type { Context } from './context.ts'

export interface EngineFlags {
  readonly engine?: string
}

type Spark = typeof import('@siltlake/spark/internal')

/** The address has no parser here, because Commander would quote a wrong one, token and all. */
export function addEngine(command: Command, conflicts: string[] = []): Command {
  const option = new Option('--engine <address>', 'run on the Spark cluster at sc://HOST:PORT')
  return command.addOption(option.conflicts(conflicts))
}

/** Holds a session on the cluster while `use` runs. */
export async function onCluster<Result>(
  context: Context,
  engine: string,
  use: (cluster: Cluster, spark: Spark) => Promise<Result>,
): Promise<Result> {
  const spark = await import('@siltlake/spark/internal')
  const cluster = await spark.Cluster.open(engine, context.session, context.operation)
  try {
    return await use(cluster, spark)
  } finally {
    await cluster.close()
  }
}
