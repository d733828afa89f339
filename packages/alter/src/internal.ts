export { addColumnsAt } from './add-columns.ts'
export { alterColumns } from './alter-column.ts'
export { replaceColumns } from './replace-columns.ts'
export { syncIdentity } from './sync-identity.ts'
