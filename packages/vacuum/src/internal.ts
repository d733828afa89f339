export { planVacuum } from './plan.ts'
