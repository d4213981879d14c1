import { useDevicePixelRatio, useElementSize } from '@vueuse/core'
import { watchPostEffect, type Ref } from 'vue'

/** Keeps a canvas as sharp as the screen, and draws again when anything that `draw` reads changes. */
export function useCanvas(
  canvas: Readonly<Ref<HTMLCanvasElement | null>>,
  draw: (context: CanvasRenderingContext2D) => void,
) {
  const { width, height } = useElementSize(canvas)
  const { pixelRatio } = useDevicePixelRatio()
  watchPostEffect(() => {
    const context = canvas.value?.getContext('2d')
    if (!context || width.value === 0 || height.value === 0) return
    // Setting the size also clears the canvas and its state.
    context.canvas.width = Math.round(width.value * pixelRatio.value)
    context.canvas.height = Math.round(height.value * pixelRatio.value)
    context.scale(pixelRatio.value, pixelRatio.value)
    draw(context)
  })
  return { width, height }
}
