import { closeInheritedSockets } from './inheritedSockets.ts'
import { registry } from './registry.ts'
import { serveJobs } from './serve.ts'

closeInheritedSockets()
serveJobs(registry)
