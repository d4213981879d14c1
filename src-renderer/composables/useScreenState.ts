import { ref, type Ref } from 'vue'

const states = new Map<string, Ref>()

/** A ref that outlives its component, so that forms and filters survive leaving the screen. It lasts as long as the window. */
export function useScreenState<Value>(key: string, initial: Value): Ref<Value> {
  const state = states.get(key) ?? ref(initial)
  states.set(key, state)
  return state
}
