// The entry of a pool thread. Only Node starts it, and no bundle imports it.
import { type MessagePort, parentPort } from 'node:worker_threads'
import { freeBuffers } from '@siltlake/core/internal'
import { errorToMessage, type TaskReply, type TaskRequest } from './messages.ts'
import { packOutput } from './transfer.ts'

type TaskModule = { run(input: unknown): unknown }

const port = parentPort as MessagePort
const modules = new Map<string, TaskModule>()

async function serve({ id, module, input, moved, staging }: TaskRequest): Promise<void> {
  try {
    if (!modules.has(module)) modules.set(module, (await import(module)) as TaskModule)
    const { value, transfer } = packOutput(await modules.get(module)?.run(input), staging)
    port.postMessage({ id, output: value } satisfies TaskReply, transfer)
  } catch (error) {
    port.postMessage({ id, error: errorToMessage(error) } satisfies TaskReply)
  }
  freeBuffers(moved)
}

port.on('message', (request: TaskRequest) => void serve(request))
