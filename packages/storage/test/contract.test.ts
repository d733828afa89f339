import { localStore, memoryStore } from '@siltlake/storage'
import { tempFolder } from '@siltlake/testkit'
import { describe } from 'vitest'
import { storeContract } from './contract.ts'

describe('the local store', () => storeContract(() => localStore(tempFolder())))
describe('the memory store', () => storeContract(memoryStore))
