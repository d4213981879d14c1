// The augmentations of frameOps.ts for batches of [frames, 1, time, 2] that are assembled on a device.
import { tf, type Tensor } from '../../engine/tf.ts'

const broadcastOverFrames = (values: Tensor) => values.reshape([-1, 1, 1, 1])

/** Anticlockwise, by each frame's angle in radians. */
export function rotateFrames(frames: Tensor, angles: Tensor): Tensor {
  const quarterTurned = frames.reverse(3).mul(tf.tensor([-1, 1]))
  return frames
    .mul(broadcastOverFrames(angles.cos()))
    .add(quarterTurned.mul(broadcastOverFrames(angles.sin())))
}

/** s(t) becomes s*(−t) in the frames whose flag is 1. */
export function reverseConjugateFrames(frames: Tensor, flags: Tensor): Tensor {
  const reversed = frames.reverse(2).mul(tf.tensor([1, -1]))
  return reversed.mul(broadcastOverFrames(flags)).add(frames.mul(broadcastOverFrames(tf.sub(1, flags))))
}
