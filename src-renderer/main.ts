import '@fontsource-variable/inter/index.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import App from './App.vue'
import { installDoubleClickGuard } from './shell/doubleClickGuard.ts'
import { useNotices } from './stores/notices.ts'
import { installAriaPatches } from './theme/accessibility.ts'
import './theme/base.css'

const app = createApp(App).use(createPinia())

// A call that fails and is not caught ends up here, so no view needs its own try and catch.
const { showError } = useNotices()
app.config.errorHandler = showError
window.addEventListener('unhandledrejection', (event) => {
  event.preventDefault()
  showError(event.reason)
})

installAriaPatches()
installDoubleClickGuard()
app.mount('#app')
